#include "converters/heaptrack/heap.h"

#include <algorithm>

#include "profile/units.h"

namespace profconv::heaptrack {
namespace {

enum Type : uint32_t { kPeakSpace, kAllocObjects, kAllocSpace, kTemporaryObjects, kInuseSpace };

}  // namespace

Heap::Heap(NamedBuilder& builder, bool with_timeline)
    : builder_(builder), with_timeline_(with_timeline) {
  builder.AddSampleType("peak_space", "bytes");
  builder.AddSampleType("alloc_objects", "count");
  builder.AddSampleType("alloc_space", "bytes");
  builder.AddSampleType("temporary_objects", "count");
  builder.AddSampleType("inuse_space", "bytes");
}

void Heap::SetTime(int64_t time) {
  if (time <= time_) return;
  if (with_timeline_) AddAllocations();
  time_ = time;
}

// In the timeline, the kinds of one stack share an event for each tick of heaptrack's clock.
void Heap::AddAllocations() {
  if (with_timeline_) {
    std::stable_sort(changed_.begin(), changed_.end(),
                     [&](size_t a, size_t b) { return kinds_[a].stack < kinds_[b].stack; });
  }
  for (size_t at = 0; at < changed_.size();) {
    const StackId stack = kinds_[changed_[at]].stack;
    TypedValue values[] = {{kAllocObjects, 0}, {kAllocSpace, 0}, {kTemporaryObjects, 0}};
    for (; at < changed_.size() && kinds_[changed_[at]].stack == stack; ++at) {
      Kind& kind = kinds_[changed_[at]];
      values[0].value += kind.allocations;
      values[1].value =
          SaturatingAdd(values[1].value, SaturatingMultiply(kind.allocations, kind.size));
      values[2].value += kind.temporary;
      kind.allocations = kind.temporary = 0;
      kind.is_listed = false;
    }
    if (with_timeline_) {
      builder_.AddAt(time_, kUnknownThread, stack, kNoLabels, values);
    } else {
      builder_.Add(stack, kNoLabels, values);
    }
  }
  changed_.clear();
}

void Heap::AddLiveBytes(uint32_t type, int64_t time, int64_t Kind::* count) {
  for (size_t number = 0; number < kinds(); ++number) {
    const Kind& kind = kinds_[number];
    const TypedValue bytes = {type, SaturatingMultiply(kind.*count, kind.size)};
    if (bytes.value == 0) continue;
    if (with_timeline_) {
      builder_.AddAt(time, kUnknownThread, kind.stack, kNoLabels, {bytes});
    } else {
      builder_.Add(kind.stack, kNoLabels, {bytes});
    }
  }
}

void Heap::Finish() {
  AddAllocations();
  for (size_t number = 0; number < kinds(); ++number) {
    Kind& kind = kinds_[number];
    if (kind.peaks_seen != peaks_) kind.live_at_peak = kind.live;
  }
  AddLiveBytes(kPeakSpace, peak_time_, &Kind::live_at_peak);
  AddLiveBytes(kInuseSpace, time_, &Kind::live);
  builder_.profile().duration_nanos = time_;
  kinds_ = {};
  changed_ = std::vector<size_t>();
}

}  // namespace profconv::heaptrack
