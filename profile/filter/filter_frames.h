#ifndef PROFCONV_PROFILE_FILTER_FILTER_FRAMES_H_
#define PROFCONV_PROFILE_FILTER_FILTER_FRAMES_H_

#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "base/diagnostics.h"
#include "profile/filter.h"
#include "profile/filter/filter_step.h"
#include "profile/filter/pattern.h"
#include "profile/profile.h"

namespace profconv {

// The steps of a filter that look at frames.
struct FrameSteps {
  static absl::StatusOr<FrameSteps> Compile(const FilterOptions& options);

  bool empty() const {
    return select.empty() && hide.empty() && show_from.empty() && prune_from.empty();
  }

  std::vector<FilterStep<Pattern>> select;  // Focus and ignore.
  std::vector<FilterStep<Pattern>> hide;    // Hide and show.
  std::vector<FilterStep<Pattern>> show_from;
  std::vector<FilterStep<Pattern>> prune_from;
};

// Those steps, for one profile. Each expression runs once for a name, and stacks need only
// look-ups.
class FrameFilter {
 public:
  // Takes out of the profile's locations the inlined frames that the steps remove.
  FrameFilter(const FrameSteps& steps, Profile& profile, Diagnostics& diagnostics);

  // Cuts a stack, leaf first, down to what remains of it. Gives false if its sample is dropped.
  bool Apply(std::vector<LocationId>& stack) const;

 private:
  using LocationSet = std::vector<bool>;

  bool drops_empty_stacks_;
  std::vector<LocationSet> focused_;
  std::vector<LocationSet> ignored_;
  LocationSet hidden_;
  std::vector<LocationSet> roots_;
  std::vector<LocationSet> leaves_;
};

}  // namespace profconv

#endif  // PROFCONV_PROFILE_FILTER_FILTER_FRAMES_H_
