#include "report/flame/data/cells.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/containers/radix_sort.h"
#include "profile/builder.h"
#include "profile/filter/times.h"
#include "profile/units.h"
#include "profile/value_table.h"

namespace profconv::flame {
namespace {

uint64_t SizeOf(int64_t value) {
  return value < 0 ? 0 - static_cast<uint64_t>(value) : static_cast<uint64_t>(value);
}

uint64_t SignBit(size_t type, int64_t value) { return value < 0 ? uint64_t{1} << type % 64 : 0; }

// The shortest round length that covers the times from `first` to `last` in few enough buckets.
uint64_t BucketLength(uint64_t first, uint64_t last) {
  for (uint64_t power = 1;; power *= 10) {
    for (const uint64_t length : {power, 2 * power, 5 * power}) {
      if (last / length - first / length < kMaxBuckets) return length;
    }
  }
}

class CellCollector {
 public:
  CellCollector(const Profile& profile, absl::Span<const NodeId> node_of_sample, Tracks& tracks)
      : profile_(profile), node_of_sample_(node_of_sample), tracks_(tracks) {
    cells_.values.resize(profile.sample_types.size());
    timed_.Widen(cells_.values.size());
  }

  Cells Collect(bool with_times) && {
    FindFactors(with_times);
    if (with_times) AddEvents();
    AddUntimed(with_times);
    return std::move(cells_);
  }

 private:
  struct Part {
    NodeId node = kRoot;
    uint32_t track = 0;
    size_t index = 0;  // Of an event or a sample.
  };

  void FindFactors(bool with_times) {
    std::vector<uint64_t> factors(cells_.values.size());
    const auto take = [&](size_t type, int64_t value) {
      uint64_t& factor = factors[type];
      if (factor == 0 || SizeOf(value) % factor != 0) factor = std::gcd(factor, SizeOf(value));
    };
    const Timeline& timeline = profile_.timeline;
    if (with_times) {
      for (const Timeline::Event& event : timeline.events()) timeline.ForEachValue(event, take);
    }
    for (size_t sample = 0; sample < profile_.samples.size(); ++sample) {
      profile_.samples.ForEachValue(sample, take);
    }
    for (size_t type = 0; type < factors.size(); ++type) {
      cells_.values[type].factor = std::max<uint64_t>(1, factors[type]);
    }
  }

  void AddEvents() {
    const Timeline& timeline = profile_.timeline;
    const std::vector<Timeline::Event>& events = timeline.events();
    const auto origin = static_cast<uint64_t>(FirstSampleTime(profile_));
    const auto offset = [&](size_t at) { return static_cast<uint64_t>(events[at].time) - origin; };
    const uint64_t length = BucketLength(offset(0), offset(events.size() - 1));
    cells_.bucket_nanos = length;
    cells_.first_bucket = offset(0) / length;
    for (size_t sample = 0; sample < profile_.samples.size(); ++sample) timed_.AddRow();

    size_t next = 0;
    for (uint64_t start = cells_.first_bucket * length; next < events.size(); start += length) {
      for (; next < events.size() && offset(next) - start < length; ++next) {
        constexpr size_t kLookAhead = 16;
        if (next + kLookAhead < events.size()) {
          const Timeline::Event& ahead = events[next + kLookAhead];
          Prefetch(&node_of_sample_[ahead.sample]);
          timeline.ForEachValue(
              ahead, [&](size_t type, int64_t) { Prefetch(&timed_.At(ahead.sample, type)); });
        }
        const Timeline::Event& event = events[next];
        uint64_t signs = 0;
        timeline.ForEachValue(event, [&](size_t type, int64_t value) {
          signs |= SignBit(type, value);
          int64_t& sum = timed_.At(event.sample, type);
          sum = SaturatingAdd(sum, value);
        });
        AddPart(event.sample, timeline.thread(event), signs, next);
      }
      EndBucket([&](size_t at, const auto& add) { timeline.ForEachValue(events[at], add); });
    }
  }

  // What the samples have beyond their events.
  void AddUntimed(bool with_times) {
    const auto for_each_value = [&](size_t sample, const auto& visit) {
      if (!with_times) return profile_.samples.ForEachValue(sample, visit);
      for (size_t type = 0; type < cells_.values.size(); ++type) {
        const int64_t all = profile_.samples.value(sample, type);
        const int64_t timed = timed_.Get(sample, type);
        if (all != timed) visit(type, SaturatingAdd(all, SaturatingMultiply(timed, -1)));
      }
    };
    for (size_t sample = 0; sample < profile_.samples.size(); ++sample) {
      bool has_value = false;
      uint64_t signs = 0;
      for_each_value(sample, [&](size_t type, int64_t value) {
        has_value = true;
        signs |= SignBit(type, value);
      });
      if (has_value) AddPart(sample, kUnknownThread, signs, sample);
    }
    EndBucket(for_each_value);
  }

  void AddPart(size_t sample, ThreadId thread, uint64_t signs, size_t index) {
    const LabelSetId labels = profile_.samples.label_set_of(sample);
    parts_.push_back({node_of_sample_[sample], tracks_.Find(labels, thread, signs), index});
  }

  // Turns the parts into cells. `for_each_value(index, visit)` gives a part's values.
  template <typename ForEachValue>
  void EndBucket(const ForEachValue& for_each_value) {
    const uint64_t track_count = tracks_.size();
    const auto key = [&](const Part& part) { return part.node * track_count + part.track; };
    RadixSort(parts_, key);
    std::vector<int64_t> sums(cells_.values.size());
    NodeId previous = kRoot;
    for (size_t at = 0; at < parts_.size(); ++at) {
      const Part& part = parts_[at];
      for_each_value(part.index, [&](size_t type, int64_t value) {
        sums[type] = SaturatingAdd(sums[type], value);
      });
      if (at + 1 < parts_.size() && key(parts_[at + 1]) == key(part)) continue;
      cells_.places.Add(part.node - std::exchange(previous, part.node));
      cells_.places.Add(part.track);
      for (size_t type = 0; type < sums.size(); ++type) {
        const int64_t sum = std::exchange(sums[type], 0);
        auto& [factor, column] = cells_.values[type];
        column.AddSigned(SizeOf(sum) == factor ? 1 : SizeOf(sum) / factor, sum < 0);
      }
      ++cell_count_;
    }
    cells_.bucket_ends.push_back(cell_count_);
    parts_.clear();
  }

  const Profile& profile_;
  const absl::Span<const NodeId> node_of_sample_;
  Tracks& tracks_;
  Cells cells_;
  size_t cell_count_ = 0;
  std::vector<Part> parts_;  // Of the current bucket.
  ValueTable timed_;         // For each sample, the sums of its events.
};

}  // namespace

Cells CollectCells(const Profile& profile, absl::Span<const NodeId> node_of_sample, bool with_times,
                   Tracks& tracks) {
  return CellCollector(profile, node_of_sample, tracks)
      .Collect(with_times && !profile.timeline.empty());
}

}  // namespace profconv::flame
