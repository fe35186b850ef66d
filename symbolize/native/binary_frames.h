#ifndef PROFCONV_SYMBOLIZE_NATIVE_BINARY_FRAMES_H_
#define PROFCONV_SYMBOLIZE_NATIVE_BINARY_FRAMES_H_

#include <functional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "base/concurrency/executor.h"
#include "profile/address.h"
#include "symbolize/answers.h"
#include "symbolize/demangle_style.h"
#include "symbolize/locate/binary.h"
#include "symbolize/locate/debug_files.h"

namespace profconv {

struct BinaryFrames {
  Answers answers;          // By index into the addresses.
  std::string damage;       // What could not be read, or empty.
  bool lacks_file = false;  // That is a .dwo or dwz file which was not found.
  absl::flat_hash_map<std::string, std::string> source_md5s;  // By path, where DWARF 5 has them.
};

// Gives the frames of ascending addresses from a file's DWARF, in place of the built-in reader.
using DwarfReader =
    std::function<absl::StatusOr<Answers>(const ElfFile&, absl::Span<const ElfAddress>)>;

// All that a binary and its debug files say of some addresses, which must ascend. The files' pages
// leave the process's memory afterwards.
BinaryFrames ReadFrames(const Binary& binary, absl::Span<const ElfAddress> addresses,
                        DemangleStyle style, DebugFiles& debug_files, Executor& executor,
                        const DwarfReader& other_reader = nullptr);

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_NATIVE_BINARY_FRAMES_H_
