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
  EndTick();
  time_ = time;
}

// In the timeline, the kinds of one stack share an event for each tick of heaptrack's clock.
void Heap::EndTick() {
  const auto by_stack = [&](size_t a, size_t b) { return kinds_[a].stack < kinds_[b].stack; };
  std::stable_sort(changed_.begin(), changed_.end(), by_stack);
  for (auto first = changed_.begin(); first != changed_.end();) {
    const auto end =
        std::find_if(first, changed_.end(), [&](size_t other) { return by_stack(*first, other); });
    AddAllocations(absl::MakeConstSpan(&*first, end - first));
    first = end;
  }
  changed_.clear();
}

// The kinds are of one stack.
void Heap::AddAllocations(absl::Span<const size_t> kinds) {
  TypedValue values[] = {{kAllocObjects, 0}, {kAllocSpace, 0}, {kTemporaryObjects, 0}};
  for (const size_t number : kinds) {
    Kind& kind = kinds_[number];
    values[0].value += kind.allocations;
    values[1].value =
        SaturatingAdd(values[1].value, SaturatingMultiply(kind.allocations, kind.size));
    values[2].value += kind.temporary;
    kind.allocations = kind.temporary = 0;
    kind.is_listed = false;
  }
  Add(time_, kinds_[kinds[0]].stack, values);
}

void Heap::Add(int64_t time, StackId stack, absl::Span<const TypedValue> values) {
  if (with_timeline_) {
    builder_.AddAt(time, kUnknownThread, stack, kNoLabels, values);
  } else {
    builder_.Add(stack, kNoLabels, values);
  }
}

void Heap::AddLiveBytes(uint32_t type, int64_t time, int64_t Kind::* count) {
  for (size_t number = 0; number < kinds(); ++number) {
    const Kind& kind = kinds_[number];
    const TypedValue bytes = {type, SaturatingMultiply(kind.*count, kind.size)};
    if (bytes.value != 0) Add(time, kind.stack, {bytes});
  }
}

void Heap::Finish() {
  EndTick();
  builder_.profile().samples.Reserve(kinds());
  for (size_t number = 0; number < kinds(); ++number) {
    Kind& kind = kinds_[number];
    if (kind.allocations != 0) AddAllocations({number});
    if (kind.peaks_seen != peaks_) kind.live_at_peak = kind.live;
  }
  AddLiveBytes(kPeakSpace, peak_time_, &Kind::live_at_peak);
  AddLiveBytes(kInuseSpace, time_, &Kind::live);
  builder_.profile().duration_nanos = time_;
  kinds_ = {};
  changed_ = std::vector<size_t>();
}

}  // namespace profconv::heaptrack
