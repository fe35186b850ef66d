#ifndef PROFCONV_SYMBOLIZE_NATIVE_BINARY_FRAMES_H_
#define PROFCONV_SYMBOLIZE_NATIVE_BINARY_FRAMES_H_

#include <string>

#include "absl/types/span.h"
#include "base/concurrency/executor.h"
#include "profile/address.h"
#include "symbolize/answers.h"
#include "symbolize/demangle_style.h"
#include "symbolize/locate/binary.h"
#include "symbolize/locate/debug_files.h"

namespace profconv {

struct BinaryFrames {
  Answers answers;     // By index into the addresses.
  std::string damage;  // What could not be read, or empty.
};

// All that a binary and its debug files say of some addresses, which must ascend. The files' pages
// leave the process's memory afterwards.
BinaryFrames ReadFrames(const Binary& binary, absl::Span<const ElfAddress> addresses,
                        DemangleStyle style, DebugFiles& debug_files, Executor& executor);

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_NATIVE_BINARY_FRAMES_H_
