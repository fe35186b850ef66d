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

// A batch's tallies on their way into the profile.
struct Tallies {
  // Turns the stacks of `counts` into locations, and sets `keys`, without their labels.
  void SpellStacks();

  SampleBatch batch;
  StackCounts counts;
  std::vector<LocationId> locations;            // For each of the counts' addresses.
  std::vector<ProfileBuilder::SampleKey> keys;  // By row.
};

// Adds tallies to a profile. Memory grows with the distinct stacks. The profile's columns have no
// sample types yet.
//
// Each of its two tables takes one batch at a time, in order, but one thread may add locations
// while another adds the samples of an earlier batch.
class Accumulator {
 public:
  Accumulator(const Labeler& labeler, Profile& profile)
      : labeler_(labeler), builder_(profile), location_maker_(profile) {}

  void AddLocations(Tallies& tallies) {
    location_maker_.Locate(tallies.counts.addresses, tallies.locations);
  }

  // After AddLocations and SpellStacks.
  void AddSamples(Tallies& tallies);

  Waits& waits() { return waits_; }
  LocationMaker& location_maker() { return location_maker_; }
  const std::vector<EventTotal>& totals() const { return totals_; }  // By event; it may be short.
  uint64_t damaged_samples() const { return damaged_samples_; }

 private:
  void AddLabels(Tallies& tallies);
  void AddToTimeline(const StackCounts& counts);
  EventTotal& TotalOf(const Event& event);

  const Labeler& labeler_;
  ProfileBuilder builder_;
  LocationMaker location_maker_;
  Waits waits_{builder_};
  std::vector<EventTotal> totals_;
  uint64_t damaged_samples_ = 0;

  // Of the present counts.
  std::vector<size_t> samples_;  // By row.
  std::vector<Label> labels_;
};

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_AGGREGATE_ACCUMULATOR_H_
