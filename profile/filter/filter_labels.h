#ifndef PROFCONV_PROFILE_FILTER_FILTER_LABELS_H_
#define PROFCONV_PROFILE_FILTER_FILTER_LABELS_H_

#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "base/diagnostics.h"
#include "profile/filter.h"
#include "profile/filter/filter_step.h"
#include "profile/filter/label_query.h"
#include "profile/filter/pattern.h"
#include "profile/profile.h"
#include "profile/rebuild.h"

namespace profconv {

// The steps of a filter that look at labels. They see a timeline as the label `timestamp_ns`.
class LabelSteps {
 public:
  static absl::StatusOr<LabelSteps> Compile(const FilterOptions& options);

  bool looks_at_time() const;

  // Gives, for each set of labels, whether its samples stay. Takes out of the profile the events
  // that a query of their times drops.
  std::vector<bool> Select(Profile& profile, Diagnostics& diagnostics) const;

  // Gives the changes to labels and threads. Drops the timeline, if its label is to go.
  SampleEdits Edit(Profile& profile, Diagnostics& diagnostics) const;

 private:
  std::vector<FilterStep<LabelQuery>> queries_;
  std::vector<FilterStep<Pattern>> keys_;
  std::vector<std::string> dropped_keys_;
  std::vector<std::pair<std::string, std::string>> added_;
};

}  // namespace profconv

#endif  // PROFCONV_PROFILE_FILTER_FILTER_LABELS_H_
