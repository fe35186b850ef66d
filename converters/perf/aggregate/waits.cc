#include "converters/perf/aggregate/waits.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace profconv::perf {

void Waits::AddDeparture(uint32_t tid, uint64_t time, const Departure& departure) {
  if (tid == 0) return;  // The idle task does not wait.
  Thread& thread = threads_[tid];
  const auto wait = thread.waits.lower_bound(time);
  if (wait == thread.waits.end() || wait->second.ran_since > time) {
    thread.departures.insert_or_assign(time, departure);
    return;
  }
  Count(departure, wait->second);
  thread.waits.erase(wait);
}

void Waits::AddSwitches(absl::Span<const Switch> switches) {
  for (const Switch& change : switches) {
    if (change.tid == 0) continue;
    Thread& thread = threads_[change.tid];
    if (change.kind != Switch::Kind::kIn) {
      // After a lost switch in, an earlier sample must not stand for this wait.
      thread.open = {std::max(thread.open.ran_since, thread.open.out + 1), change.time, 0,
                     change.kind == Switch::Kind::kPreempted};
      continue;
    }
    Wait wait = std::exchange(thread.open, {change.time});
    if (wait.out == 0 || change.time < wait.out) continue;
    wait.in = change.time;
    const auto after = thread.departures.upper_bound(wait.out);
    if (after == thread.departures.begin() || std::prev(after)->first < wait.ran_since) {
      thread.waits.insert_or_assign(wait.out, wait);
      continue;
    }
    Count(std::prev(after)->second, wait);
    thread.departures.erase(std::prev(after));
  }
}

void Waits::Count(const Departure& departure, const Wait& wait) {
  Profile& profile = builder_.profile();
  SampleTable& table = profile.samples;
  if (column_ == SIZE_MAX) {
    column_ = table.width();
    table.Widen(column_ + 1);
  }
  const auto [entry, is_new] = with_state_.try_emplace({departure.sample, wait.is_preempted});
  if (is_new) {
    const std::vector<LocationId> stack(table.stack(departure.sample).begin(),
                                        table.stack(departure.sample).end());
    std::vector<Label> labels(table.labels(departure.sample).begin(),
                              table.labels(departure.sample).end());
    labels.push_back({profile.strings.Intern("state"),
                      profile.strings.Intern(wait.is_preempted ? "preempted" : "blocked")});
    entry->second = builder_.FindOrAddSample(stack, builder_.AddLabelSet(labels));
  }
  const uint64_t end = std::clamp(departure.until, wait.out, wait.in);
  const auto nanos = static_cast<int64_t>(std::min<uint64_t>(end - wait.out, INT64_MAX));
  builder_.AddValue(entry->second, column_, nanos);
  if (!departure.thread || wait.out > INT64_MAX) return;
  profile.timeline.Add(static_cast<int64_t>(wait.out), entry->second, *departure.thread,
                       {{static_cast<uint32_t>(column_), nanos}});
}

}  // namespace profconv::perf
