#ifndef PROFCONV_CONVERTERS_HEAPTRACK_HEAP_H_
#define PROFCONV_CONVERTERS_HEAPTRACK_HEAP_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/containers/chunked_list.h"
#include "base/containers/hash_index.h"
#include "profile/builder.h"
#include "profile/named_builder.h"

namespace profconv::heaptrack {

// Follows a program's allocations and releases, in one pass. It counts by kind, which is a size and
// a stack, so its memory does not grow with their number.
class Heap {
 public:
  // Adds the sample types.
  Heap(NamedBuilder& builder, bool with_timeline);

  // They are numbered from 0.
  void AddKind(int64_t size, StackId stack) { kinds_.Add({size, stack}); }
  size_t kinds() const { return kinds_.size(); }

  // Starts to load a kind, if there is one of that number.
  void PrefetchKind(size_t number) {
    if (number < kinds()) Prefetch(&kinds_[number]);
  }

  void Allocate(size_t number) {
    Kind& kind = Change(number);
    ++kind.live;
    ++kind.allocations;
    latest_ = number;
    live_bytes_ = SaturatingAdd(live_bytes_, kind.size);
    if (live_bytes_ > peak_bytes_) {
      peak_bytes_ = live_bytes_;
      peak_time_ = time_;
      ++peaks_;
    }
  }

  // Gives false, and does nothing, if no such allocation is live.
  bool Release(size_t number) {
    if (kinds_[number].live == 0) return false;
    Kind& kind = Change(number);
    --kind.live;
    if (latest_ == number) ++kind.temporary;
    latest_ = kNone;
    live_bytes_ = SaturatingAdd(live_bytes_, -kind.size);
    return true;
  }

  // In nanoseconds since the start. It holds for what follows.
  void SetTime(int64_t time);

  // Adds the samples, and frees its own memory before the builder needs the most.
  void Finish();

 private:
  static constexpr size_t kNone = SIZE_MAX;

  struct Kind {
    int64_t size = 0;
    StackId stack = kEmptyStack;
    bool is_listed = false;  // In changed_.
    int64_t live = 0;
    int64_t allocations = 0;  // These two since they were last added to the profile.
    int64_t temporary = 0;
    // A new peak touches no kind. Each notes what it had then when it next changes.
    uint64_t peaks_seen = 0;
    int64_t live_at_peak = 0;
  };

  Kind& Change(size_t number) {
    Kind& kind = kinds_[number];
    if (kind.peaks_seen != peaks_) {
      kind.peaks_seen = peaks_;
      kind.live_at_peak = kind.live;
    }
    if (with_timeline_ && !kind.is_listed) {
      kind.is_listed = true;
      changed_.push_back(number);
    }
    return kind;
  }

  void EndTick();
  void AddAllocations(absl::Span<const size_t> kinds);
  void Add(int64_t time, StackId stack, absl::Span<const TypedValue> values);
  void AddLiveBytes(uint32_t type, int64_t time, int64_t Kind::* count);

  NamedBuilder& builder_;
  const bool with_timeline_;
  ChunkedList<Kind> kinds_;
  std::vector<size_t> changed_;  // Since the last tick of a timeline.
  size_t latest_ = kNone;  // The kind of the latest allocation, unless a release has followed.
  int64_t time_ = 0;
  int64_t live_bytes_ = 0;
  int64_t peak_bytes_ = 0;
  int64_t peak_time_ = 0;
  uint64_t peaks_ = 0;
};

}  // namespace profconv::heaptrack

#endif  // PROFCONV_CONVERTERS_HEAPTRACK_HEAP_H_
