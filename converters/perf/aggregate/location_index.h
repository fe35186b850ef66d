#ifndef PROFCONV_CONVERTERS_PERF_AGGREGATE_LOCATION_INDEX_H_
#define PROFCONV_CONVERTERS_PERF_AGGREGATE_LOCATION_INDEX_H_

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/containers/hash_index.h"
#include "profile/profile.h"

namespace profconv::perf {

// Finds a location by its segment and its distance into that. This is the most frequent look-up of
// a conversion, and the table outgrows the caches. So each slot holds its whole key, and a look-up
// touches one cache line, which can be fetched ahead.
class LocationIndex {
 public:
  struct Key {
    uint64_t distance;
    uint32_t segment;
  };

  void Prefetch(Key key) const { profconv::Prefetch(&slots_[Home(key)]); }

  // Where the key is new, records and gives `next`.
  LocationId FindOrAdd(Key key, LocationId next) {
    Slot& slot = Find(key);
    if (slot.id != kFree) return slot.id;
    slot = {key.distance, key.segment, next};
    if (++size_ > slots_.size() / 2) Grow();
    return next;
  }

 private:
  static constexpr LocationId kFree = UINT32_MAX;
  static constexpr size_t kLargeSize = size_t{1} << 21;

  struct Slot {
    uint64_t distance = 0;
    uint32_t segment = 0;
    LocationId id = kFree;
  };

  size_t Home(Key key) const { return HashWord(uint64_t{key.segment} << 32, key.distance) & mask_; }

  Slot& Find(Key key) {
    for (size_t at = Home(key);; at = (at + 1) & mask_) {
      Slot& slot = slots_[at];
      if ((slot.distance == key.distance && slot.segment == key.segment) || slot.id == kFree)
        return slot;
    }
  }

  // Every thread waits for this, so it is rare while the table is small enough not to matter.
  void Grow() {
    mask_ = mask_ < kLargeSize / 2 ? 4 * mask_ + 3 : 2 * mask_ + 1;
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(mask_ + 1))) {
      if (slot.id != kFree) Find({slot.distance, slot.segment}) = slot;
    }
  }

  size_t mask_ = 511;
  std::vector<Slot> slots_{mask_ + 1};
  size_t size_ = 0;
};

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_AGGREGATE_LOCATION_INDEX_H_
