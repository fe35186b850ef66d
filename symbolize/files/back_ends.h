#ifndef PROFCONV_SYMBOLIZE_FILES_BACK_ENDS_H_
#define PROFCONV_SYMBOLIZE_FILES_BACK_ENDS_H_

// The frames at some addresses of a verified file, from the built-in reader or from LLVM.

#include "absl/types/span.h"
#include "base/concurrency/executor.h"
#include "profile/address.h"
#include "symbolize/answers.h"
#include "symbolize/failure.h"
#include "symbolize/locate/binary_finder.h"
#include "symbolize/symbolize.h"

namespace profconv {

struct FileFrames {
  Answers answers;  // By index into the addresses.
  Failure failure;  // Why some may have none.
  Failure loss;     // Why those that there are may lack lines and inlined frames. Mostly none.
};

// `addresses` are the linker's, and ascend. options.symbolizer chooses the back end.
FileFrames FramesAt(const FoundBinary& found, absl::Span<const ElfAddress> addresses,
                    const SymbolizeOptions& options, DebugFiles& debug_files, Executor& executor);

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_FILES_BACK_ENDS_H_
