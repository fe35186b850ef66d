#ifndef PROFCONV_CONVERTERS_HPCTOOLKIT_SAMPLES_METRICS_H_
#define PROFCONV_CONVERTERS_HPCTOOLKIT_SAMPLES_METRICS_H_

// From a database's metrics to a profile's sample types.

#include <cstddef>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "converters/hpctoolkit/database.h"
#include "profile/profile.h"

namespace profconv::hpctoolkit {

struct SampleType {
  size_t metric = 0;
  std::string name;
  std::string unit;
  double scale = 1;  // From the metric's unit to this one.
};

// The metrics that are named, in that order, or if none is, all costs in the order of their names.
// `database` is for messages.
absl::StatusOr<std::vector<SampleType>> ChooseSampleTypes(absl::Span<const Metric> metrics,
                                                          absl::Span<const std::string> names,
                                                          absl::string_view database);

// The one of a profile's sample types that says most about where the time went.
StringId LikeliestSampleType(const Profile& profile);

}  // namespace profconv::hpctoolkit

#endif  // PROFCONV_CONVERTERS_HPCTOOLKIT_SAMPLES_METRICS_H_
