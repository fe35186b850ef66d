#ifndef PROFCONV_CONVERTERS_HPCTOOLKIT_SAMPLES_SAMPLE_VALUES_H_
#define PROFCONV_CONVERTERS_HPCTOOLKIT_SAMPLES_SAMPLE_VALUES_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "converters/hpctoolkit/samples/metrics.h"
#include "profile/profile.h"

namespace profconv::hpctoolkit {

// Adds costs to a profile's samples as whole numbers. A GPU run declares dozens of metrics that
// turn out to be all zero, so a type takes room in the samples only from its first cost on.
class SampleValues {
 public:
  struct Sums {
    double added = 0;     // In the metric's unit.
    double negative = 0;  // The same, of the costs that were refused for being below zero.
    bool overflowed = false;
  };

  // The profile must have no sample types yet.
  SampleValues(std::vector<SampleType> types, Profile& profile);

  // Scales and rounds a cost. What rounding takes from one is given to the next of that type, so
  // that many fractions keep their total. If the result is not zero, it must be given to Add.
  int64_t Round(size_t type, double cost);
  void Add(size_t sample, size_t type, int64_t value);

  const std::vector<SampleType>& types() const { return types_; }
  const Sums& sums(size_t type) const { return states_[type].sums; }

  // Gives the profile its sample types: all, or those that are not all zero, but at least one.
  void Finish(bool keep_all);

 private:
  static constexpr size_t kNoColumn = SIZE_MAX;

  struct State {
    size_t column = kNoColumn;
    double carry = 0;
    Sums sums;
  };

  const std::vector<SampleType> types_;
  Profile& profile_;
  std::vector<State> states_;
  size_t columns_ = 0;  // In use. The samples may have more.
};

}  // namespace profconv::hpctoolkit

#endif  // PROFCONV_CONVERTERS_HPCTOOLKIT_SAMPLES_SAMPLE_VALUES_H_
