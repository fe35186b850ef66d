#ifndef PROFCONV_SYMBOLIZE_JIT_JITDUMP_H_
#define PROFCONV_SYMBOLIZE_JIT_JITDUMP_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/strings/string_view.h"
#include "base/io/byte_reader.h"
#include "profile/address.h"

namespace profconv {

// What a JIT wrote about its code: see jitdump-specification.txt in the kernel's
// tools/perf/Documentation. It refers to the file's bytes, which must outlive it.
struct JitDump {
  // A function at one address. One that moved appears again.
  struct Code {
    uint64_t time = 0;
    RuntimeAddress start;
    uint64_t size = 0;
    absl::string_view name;
    absl::string_view bytes;       // Its instructions, if the dump has them.
    absl::string_view line_table;  // The body of its debug record, or empty.
  };

  struct SourceLine {
    uint64_t offset = 0;  // Into the code. The line holds up to the next one's.
    absl::string_view file;
    uint32_t line = 0;
  };

  // Gives nothing if the bytes are no jitdump. A last record that is still being written is
  // ignored.
  static std::optional<JitDump> Parse(absl::string_view bytes);

  // By ascending offset.
  std::vector<SourceLine> LinesOf(const Code& code) const;

  ByteOrder order = ByteOrder::kLittle;
  uint32_t machine = 0;  // As in ELF.
  uint64_t created = 0;
  bool times_are_cycles = false;  // Otherwise they are nanoseconds of CLOCK_MONOTONIC.
  bool is_from_v8 = false;
  bool is_damaged = false;  // Some records could not be read.
  std::vector<Code> codes;  // By time. None is empty.
};

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_JIT_JITDUMP_H_
