#ifndef PROFCONV_CONVERTERS_PERF_AGGREGATE_WAITS_H_
#define PROFCONV_CONVERTERS_PERF_AGGREGATE_WAITS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "converters/perf/machine/switch.h"
#include "profile/builder.h"

namespace profconv::perf {

// Makes the sample type `off_cpu`: the time from each switch out to the thread's next switch in, on
// the stack that was sampled as it left. A sample and its switches may come in either order, and
// each is forgotten once they have met.
class Waits {
 public:
  explicit Waits(ProfileBuilder& builder) : builder_(builder) {}

  // `sample` is in the profile. `thread` is given if the timeline is wanted. Time after `until`
  // does not count.
  struct Departure {
    size_t sample;
    std::optional<ThreadId> thread;
    uint64_t until;
  };
  void AddDeparture(uint32_t tid, uint64_t time, const Departure& departure);

  // In order of time.
  void AddSwitches(absl::Span<const Switch> switches);

  // SIZE_MAX until there is a wait.
  size_t column() const { return column_; }

 private:
  struct Wait {
    uint64_t ran_since = 0;  // Its sample was taken between this and `out`.
    uint64_t out = 0;
    uint64_t in = 0;
    bool is_preempted = false;
  };

  struct Thread {
    Wait open;
    absl::btree_map<uint64_t, Wait> waits;            // By `out`.
    absl::btree_map<uint64_t, Departure> departures;  // By time.
  };

  void Count(const Departure& departure, const Wait& wait);

  ProfileBuilder& builder_;
  absl::flat_hash_map<uint32_t, Thread> threads_;
  absl::flat_hash_map<std::pair<size_t, bool>, size_t> with_state_;  // By sample and state.
  size_t column_ = SIZE_MAX;
};

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_AGGREGATE_WAITS_H_
