#ifndef PROFCONV_SYMBOLIZE_FILES_BACK_ENDS_H_
#define PROFCONV_SYMBOLIZE_FILES_BACK_ENDS_H_

// The frames at some addresses of a verified file, from the built-in reader or from LLVM.

#include "absl/types/span.h"
#include "base/concurrency/executor.h"
#include "profile/address.h"
#include "symbolize/answers.h"
#include "symbolize/failure.h"
#include "symbolize/llvm/llvm.h"
#include "symbolize/locate/binary_finder.h"
#include "symbolize/symbolize.h"

namespace profconv {

struct FileFrames {
  Answers answers;  // By index into the addresses.
  Failure failure;  // Why some may have none.
  Failure loss;     // Why those that there are may lack lines and inlined frames. Mostly none.
};

// A way to the frames at the addresses of a file.
class BackEnd {
 public:
  struct Context {
    DemangleStyle style;
    DebugFiles& debug_files;
    Executor& executor;
  };

  // The built-in one is first for ELF, since it is faster. LLVM takes the rest.
  static const BackEnd& For(const FoundBinary& found, Symbolizer wanted, DebugFiles& debug_files);

  // `addresses` are the linker's, and ascend.
  virtual FileFrames Read(const FoundBinary& found, absl::Span<const ElfAddress> addresses,
                          const Context& context) const = 0;

 protected:
  ~BackEnd() = default;
};

// The binary, as LLVM is to read it. It is no file if only a PDB was found.
LlvmFile LlvmFileOf(const FoundBinary& found);

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_FILES_BACK_ENDS_H_
