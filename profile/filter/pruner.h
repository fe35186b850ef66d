#ifndef PROFCONV_PROFILE_FILTER_PRUNER_H_
#define PROFCONV_PROFILE_FILTER_PRUNER_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "base/diagnostics.h"
#include "profile/profile.h"

namespace profconv {

// What pprof gives the expressions that cut stacks: a name without its parameters, or the leading
// dot of 64-bit PowerPC.
absl::string_view BareName(absl::string_view name);

// A profile's stacks as pprof shows them: each ends above the outermost function that `drop_frames`
// matches and `keep_frames` does not, such as malloc. Matching functions at the root stay, so no
// stack becomes empty.
class Pruner {
 public:
  // An expression that does not compile is a warning, and prunes nothing. The profile must outlive
  // the pruner.
  Pruner(const Profile& profile, Diagnostics& diagnostics);

  // Leaf first.
  absl::Span<const LocationId> stack(size_t sample) const;

  // Innermost first.
  absl::Span<const Line> lines(LocationId location) const;

 private:
  const Profile& profile_;
  // For each location, how many lines there are from the innermost to the outermost that matches.
  // Empty if the profile drops nothing.
  std::vector<uint32_t> dropped_lines_;
};

// Leaves a location with just these of its lines.
void KeepLines(LocationId id, absl::Span<const Line> lines, LocationTable& locations);

// Cuts the profile's own stacks and locations as a Pruner shows them.
void ApplyDropFrames(Profile& profile, Diagnostics& diagnostics);

}  // namespace profconv

#endif  // PROFCONV_PROFILE_FILTER_PRUNER_H_
