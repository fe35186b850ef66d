#include "converters/v8/samples.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "absl/algorithm/container.h"
#include "base/containers/hash_index.h"
#include "base/json/numbers.h"
#include "converters/v8/call_tree.h"
#include "profile/builder.h"
#include "profile/threads.h"
#include "profile/units.h"

namespace profconv::v8 {
namespace {

constexpr int64_t kSecond = 1000000000;
// A clock that has run for thirty years counts from 1970.
constexpr int64_t kLongestUptime = 1000000000 * kSecond;

// 0 if it is not known.
int64_t LengthOf(const Recording& recording) {
  if (!recording.start || !recording.end) return 0;
  return std::max<int64_t>(0, json::Elapsed(*recording.start, *recording.end));
}

bool HasSampleTimes(const Recording& recording) {
  return !recording.samples.empty() && (!recording.deltas.empty() || !recording.timestamps.empty());
}

// Leaves the samples that have a time, in its order, and gives the times.
std::vector<int64_t> SortByTime(Recording& recording, Skipped& skipped) {
  std::vector<int32_t>& samples = recording.samples;
  std::vector<int64_t> times = std::move(recording.deltas);
  int64_t clock = recording.start.value_or(0);
  for (int64_t& time : times) time = clock = SaturatingAdd(clock, time);
  if (times.empty()) {
    times = std::move(recording.timestamps);
    // These come with a start and an end that may be whole seconds, or of another clock.
    const int64_t tail = json::Elapsed(times.back(), recording.end.value_or(INT64_MAX));
    if (tail < 0 || tail >= kSecond / 10) recording.start = recording.end = std::nullopt;
  }
  if (times.size() != samples.size()) recording.end.reset();
  if (times.size() < samples.size()) skipped.without_time += samples.size() - times.size();
  samples.resize(std::min(samples.size(), times.size()));
  times.resize(samples.size());
  if (absl::c_is_sorted(times)) return times;
  std::vector<std::pair<int64_t, int32_t>> pairs(times.size());
  for (size_t i = 0; i < pairs.size(); ++i) pairs[i] = {times[i], samples[i]};
  absl::c_stable_sort(pairs, [](const auto& a, const auto& b) { return a.first < b.first; });
  for (size_t i = 0; i < pairs.size(); ++i) std::tie(times[i], samples[i]) = pairs[i];
  return times;
}

class Adder {
 public:
  Adder(bool has_cpu, bool with_timeline, NamedBuilder& builder, Skipped& skipped)
      : has_cpu_(has_cpu), with_timeline_(with_timeline), builder_(builder), skipped_(skipped) {}

  absl::Status Add(Recording recording) {
    const NodeIndex index(recording.nodes);
    std::optional<std::vector<StackId>> stacks = AddStacks(index, recording, builder_);
    if (!stacks) return absl::InvalidArgumentError("has a node that is its own ancestor");
    stacks_ = *std::move(stacks);
    const Thread& thread = recording.thread;
    std::vector<NamedLabel> more;
    if (!thread.process_name.empty()) more.push_back({kProcessNameLabel, thread.process_name});
    labels_ = builder_.AddLabels(thread, more);
    costs_.assign(stacks_.size(), {});
    if (HasSampleTimes(recording)) {
      CountTimed(index, recording);
    } else {
      CountUntimed(index, recording);
    }
    for (size_t node = 0; node < costs_.size(); ++node) {
      const Cost cost = costs_[node];
      if (recording.nodes[node].kind == Node::Kind::kIdle) {
        skipped_.idle += cost.count;
      } else if (cost.count != 0 && has_cpu_) {
        builder_.Add(stacks_[node], labels_, {{0, cost.nanos}, {1, cost.count}});
      } else if (cost.count != 0) {
        builder_.Add(stacks_[node], labels_, {{0, cost.count}});
      }
    }
    return absl::OkStatus();
  }

  void DescribeClock(Profile& profile) const {
    if (first_ > last_) return;
    profile.duration_nanos = json::Elapsed(first_, last_);
    if (first_ > kLongestUptime) profile.time_nanos = first_;
    profile.period_type = profile.sample_types[0];
    profile.period = interval_;
  }

 private:
  struct Cost {
    int64_t count = 0;  // Or bytes.
    int64_t nanos = 0;
  };

  void Cover(int64_t from, int64_t to, int64_t interval) {
    first_ = std::min(first_, from);
    last_ = std::max(last_, to);
    if (interval_ == 0) interval_ = interval;
  }

  void CountTimed(const NodeIndex& index, Recording& recording) {
    const std::vector<int64_t> times = SortByTime(recording, skipped_);
    const auto gaps = static_cast<int64_t>(times.size() - 1);
    const int64_t interval = gaps == 0 ? 0 : json::Elapsed(times[0], times.back()) / gaps;
    const int64_t end =
        std::max(times.back(), recording.end.value_or(SaturatingAdd(times.back(), interval)));
    Cover(std::min(times[0], recording.start.value_or(INT64_MAX)), end, interval);
    const ThreadId thread = with_timeline_ ? builder_.AddThread(recording.thread) : kUnknownThread;
    // Two passes, in each of which the loads of many samples overlap.
    std::vector<int32_t>& nodes = recording.samples;
    for (int32_t& id : nodes) id = static_cast<int32_t>(index.Find(id));
    for (size_t i = 0; i < times.size(); ++i) {
      constexpr size_t kLookAhead = 16;
      if (i + kLookAhead < nodes.size() && nodes[i + kLookAhead] >= 0) {
        Prefetch(&costs_[nodes[i + kLookAhead]]);
      }
      const auto node = static_cast<uint32_t>(nodes[i]);
      const int64_t nanos = json::Elapsed(times[i], i + 1 < times.size() ? times[i + 1] : end);
      if (node == kNoNode) {
        ++skipped_.without_node;
      } else if (with_timeline_ && recording.nodes[node].kind != Node::Kind::kIdle) {
        builder_.AddAt(times[i], thread, stacks_[node], labels_, {{0, nanos}, {1, 1}});
      } else {
        ++costs_[node].count;
        costs_[node].nanos = SaturatingAdd(costs_[node].nanos, nanos);
      }
    }
  }

  void CountUntimed(const NodeIndex& index, const Recording& recording) {
    if (recording.samples.empty() || recording.is_heap) {
      for (size_t node = 0; node < costs_.size(); ++node) {
        costs_[node].count = recording.nodes[node].own;
      }
    } else {
      for (const int32_t id : recording.samples) {
        const uint32_t node = index.Find(id);
        node == kNoNode ? void(++skipped_.without_node) : void(++costs_[node].count);
      }
    }
    int64_t total = 0;
    for (const Cost& cost : costs_) total = SaturatingAdd(total, cost.count);
    if (!has_cpu_ || total <= 0 || LengthOf(recording) == 0) return;
    const int64_t interval = LengthOf(recording) / total;
    for (Cost& cost : costs_) cost.nanos = SaturatingMultiply(cost.count, interval);
    Cover(*recording.start, *recording.end, interval);
  }

  const bool has_cpu_;
  const bool with_timeline_;
  NamedBuilder& builder_;
  Skipped& skipped_;
  int64_t first_ = INT64_MAX;
  int64_t last_ = INT64_MIN;
  int64_t interval_ = 0;

  // Of the recording that is being added.
  LabelSetId labels_ = kNoLabels;
  std::vector<StackId> stacks_;
  std::vector<Cost> costs_;
};

}  // namespace

absl::Status AddRecordings(std::vector<Recording> recordings, bool with_timeline,
                           NamedBuilder& builder, Skipped& skipped) {
  const bool has_cpu = absl::c_any_of(recordings, [](const Recording& recording) {
    return HasSampleTimes(recording) || (!recording.is_heap && LengthOf(recording) > 0);
  });
  const bool is_heap = !has_cpu && recordings.size() == 1 && recordings[0].is_heap;
  if (has_cpu) builder.AddSampleType("cpu", "nanoseconds");
  builder.AddSampleType(is_heap ? "inuse_space" : "samples", is_heap ? "bytes" : "count");
  size_t nodes = 0;
  for (const Recording& recording : recordings) nodes += recording.nodes.size();
  builder.profile().samples.Reserve(nodes);
  Adder adder(has_cpu, with_timeline, builder, skipped);
  for (Recording& recording : recordings) {
    if (absl::Status status = adder.Add(std::move(recording)); !status.ok()) return status;
  }
  adder.DescribeClock(builder.profile());
  return absl::OkStatus();
}

}  // namespace profconv::v8
