#ifndef PROFCONV_CONVERTERS_HPCTOOLKIT_HPCTOOLKIT_H_
#define PROFCONV_CONVERTERS_HPCTOOLKIT_HPCTOOLKIT_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/diagnostics.h"
#include "base/input.h"
#include "profile/profile.h"
#include "symbolize/demangle_style.h"

namespace profconv {

// Which frames a stack has. Each level adds to the one before, and none changes a total.
enum class HpctoolkitDetail {
  kProcedure,  // One for each procedure, physical or inlined, with its line number.
  kLoop,       // One for each loop: "loop at solver.c:12".
  kLine,       // A leaf for each source line: "solver.c:14".
};

// What threads can be told apart by. A sample lacks the labels that its thread does.
enum class HpctoolkitLabel { kRank, kThread, kNode, kCore, kGpuDevice, kGpuContext, kGpuStream };

// A label's key in the profile, such as "gpu_stream", and the reverse.
absl::string_view HpctoolkitLabelKey(HpctoolkitLabel label);
std::optional<HpctoolkitLabel> HpctoolkitLabelFromKey(absl::string_view key);

struct HpctoolkitOptions {
  struct RankRange {
    uint32_t first = 0;
    uint32_t last = 0;  // Inclusive.
  };

  HpctoolkitDetail detail = HpctoolkitDetail::kProcedure;

  // Threads that these do not tell apart are summed.
  std::vector<HpctoolkitLabel> labels = {HpctoolkitLabel::kRank, HpctoolkitLabel::kThread};

  // The sample types, of which the first is the default: "CPUTIME", or "CPUTIME (sec)" as stored.
  // If empty, every metric that is a cost and not all zero.
  std::vector<std::string> metrics;

  // If empty, all ranks.
  std::vector<RankRange> ranks;

  // How much to keep of C++ names. `system_name` has all that the database does.
  DemangleStyle demangle = DemangleStyle::kShort;
};

// Converts what hpcprof wrote: a database of version 4 or of XML 2.x. The input is its directory,
// its meta.db or its experiment.xml, which alone may also be a stream.
//
// A sample holds the own cost of one place in one thread. Every frame is named, so the result needs
// no symbolizing. A damaged database is an error.
absl::StatusOr<Profile> ConvertHpctoolkit(Input& input, Diagnostics& diagnostics,
                                          const HpctoolkitOptions& options = {});

// The same for a database in memory: the content of its files by their names, such as "meta.db".
// It touches no file.
absl::StatusOr<Profile> ConvertHpctoolkitFiles(const std::map<std::string, std::string>& files,
                                               Diagnostics& diagnostics,
                                               const HpctoolkitOptions& options = {});

}  // namespace profconv

#endif  // PROFCONV_CONVERTERS_HPCTOOLKIT_HPCTOOLKIT_H_
