#ifndef PROFCONV_CONVERTERS_PERF_AGGREGATE_ACCUMULATOR_H_
#define PROFCONV_CONVERTERS_PERF_AGGREGATE_ACCUMULATOR_H_

#include <cstdint>
#include <vector>

#include "converters/perf/aggregate/location_maker.h"
#include "converters/perf/aggregate/waits.h"
#include "converters/perf/samples/labels.h"
#include "converters/perf/samples/stack_counter.h"
#include "profile/builder.h"

namespace profconv::perf {

// What one event has in the profile.
struct EventTotal {
  size_t column = SIZE_MAX;  // Of its samples, followed by that of its periods. None at first.
  uint64_t samples = 0;
};

// The last stage of a conversion: adds tallies to a profile, one at a time. Memory grows with the
// distinct stacks. The profile's columns have no sample types yet.
class Accumulator {
 public:
  Accumulator(const Labeler& labeler, Profile& profile)
      : labeler_(labeler), builder_(profile), location_maker_(profile) {}

  void Add(const SampleBatch& batch, const StackCounts& counts);

  Waits& waits() { return waits_; }
  LocationMaker& location_maker() { return location_maker_; }
  const std::vector<EventTotal>& totals() const { return totals_; }  // By event; it may be short.
  uint64_t damaged_samples() const { return damaged_samples_; }

 private:
  void PrepareStacks(const StackCounts& counts);
  void AddToTimeline(const StackCounts& counts);
  EventTotal& TotalOf(const Event& event);

  const Labeler& labeler_;
  ProfileBuilder builder_;
  LocationMaker location_maker_;
  Waits waits_{builder_};
  std::vector<EventTotal> totals_;
  uint64_t damaged_samples_ = 0;

  // Of the present counts.
  std::vector<LocationId> locations_;  // By frame.
  std::vector<LocationId> stacks_;
  std::vector<ProfileBuilder::SampleKey> keys_;  // By row,
  std::vector<size_t> samples_;                  // as are these.
  std::vector<Label> labels_;
};

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_AGGREGATE_ACCUMULATOR_H_
