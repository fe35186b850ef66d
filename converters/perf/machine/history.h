#ifndef PROFCONV_CONVERTERS_PERF_MACHINE_HISTORY_H_
#define PROFCONV_CONVERTERS_PERF_MACHINE_HISTORY_H_

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

namespace profconv::perf {

// A place in a recording's order: by time, and among equal times by place in the file.
struct Moment {
  friend bool operator<(Moment a, Moment b) {
    return std::tie(a.time, a.samples_before) < std::tie(b.time, b.samples_before);
  }

  uint64_t time = 0;
  uint64_t samples_before = 0;
};

struct Interval {
  bool Contains(Moment moment) const { return !(moment < from) && moment < until; }

  Moment from;
  Moment until = {UINT64_MAX, UINT64_MAX};
};

// The values that something had over time. Before the first, it is T{}.
template <typename T>
class History {
 public:
  const T& latest() const { return versions_.back().second; }

  Moment last_change() const { return versions_.back().first; }

  // `moment` must not precede an earlier call's. Versions that ended by `horizon` may be forgotten.
  void Set(Moment moment, T value, Moment horizon) {
    if (versions_.back().first < moment) versions_.emplace_back(moment, T{});
    versions_.back().second = std::move(value);
    // Only once half are stale, so that forgetting takes constant time on average.
    if (const auto middle = versions_.begin() + versions_.size() / 2; middle->first < horizon) {
      versions_.erase(versions_.begin(), middle);
      versions_.front().first = {};
    }
  }

  // Calls `change` with a reference to each value that was set at or after `moment`.
  template <typename Change>
  void ChangeSince(Moment moment, const Change& change) {
    for (auto at = versions_.rbegin(); at != versions_.rend() && !(at->first < moment); ++at) {
      change(at->second);
    }
  }

  void ReplaceLatest(T value) { versions_.back().second = std::move(value); }

  // Also narrows `unchanged` to when the value held.
  const T& At(Moment moment, Interval& unchanged) const {
    const auto next =
        std::partition_point(versions_.begin(), versions_.end(),
                             [&](const auto& version) { return !(moment < version.first); });
    if (next != versions_.end()) unchanged.until = std::min(unchanged.until, next->first);
    unchanged.from = std::max(unchanged.from, next[-1].first);
    return next[-1].second;
  }

 private:
  std::vector<std::pair<Moment, T>> versions_{1};
};

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_MACHINE_HISTORY_H_
