#ifndef PROFCONV_CONVERTERS_PERF_MACHINE_JIT_CODE_H_
#define PROFCONV_CONVERTERS_PERF_MACHINE_JIT_CODE_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "base/io/file.h"
#include "converters/perf/machine/placement.h"
#include "profile/builder.h"
#include "symbolize/jit/code_history.h"
#include "symbolize/jit/jitdump.h"

namespace profconv::perf {

// The generated code of one process over time, from its jitdump. Each function at each address is a
// placement with a segment of its own, so that two functions that had one address get two
// locations. Threads may share it.
class JitCode {
 public:
  // A placement, or null, and the epochs [from, until) for which it is the answer.
  struct Answer {
    const Placement* placement = nullptr;
    uint32_t from = 0;
    uint32_t until = 0;
  };

  // Unless `is_timed`, the dump's times cannot be compared with the samples'.
  JitCode(std::unique_ptr<MappedFile> file, JitDump dump, bool is_timed, const Placement& memory,
          Placements& placements);

  // A number that changes whenever code is loaded.
  uint32_t EpochAt(uint64_t time) const;

  // Without times, only an address that only ever had one function has an answer.
  Answer Find(RuntimeAddress address, uint32_t epoch) const;

  // Gives lines to the profile's locations that lie in one of these placements.
  void Name(const Placement& placement, absl::Span<const LocationId> locations,
            ProfileBuilder& builder) const;

 private:
  std::unique_ptr<MappedFile> file_;
  JitDump dump_;
  bool is_timed_;
  CodeHistory history_;
  std::vector<Placement> placements_;  // By code.
};

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_MACHINE_JIT_CODE_H_
