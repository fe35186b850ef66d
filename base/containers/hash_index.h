#ifndef PROFCONV_BASE_CONTAINERS_HASH_INDEX_H_
#define PROFCONV_BASE_CONTAINERS_HASH_INDEX_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <utility>
#include <vector>

namespace profconv {

// Starts to load memory that is about to be read.
inline void Prefetch(const void* address) {
  __builtin_prefetch(address);
  asm volatile(
      "");  // Or GCC finds that a function which only prefetches does nothing, and drops it.
}

// Both halves of the product, so that each bit depends on all of the factors' bits.
inline uint64_t FoldedProduct(uint64_t a, uint64_t b) {
  return a * b ^ static_cast<uint64_t>(static_cast<__uint128_t>(a) * b >> 64);
}

// Folds a word into a hash. Start from any constant.
inline uint64_t HashWord(uint64_t hash, uint64_t word) {
  return FoldedProduct(hash ^ word ^ 0x2d358dccaa6c78a5, 0x9e3779b97f4a7c15);
}

inline uint64_t HashBytes(uint64_t hash, const void* data, size_t size) {
  const auto load = [&](size_t at, auto word) {
    std::memcpy(&word, static_cast<const char*>(data) + at, sizeof word);
    return static_cast<uint64_t>(word);
  };
  // The position keys each pair, so no product waits for the one before.
  uint64_t key = HashWord(hash, size);
  const auto add = [&](uint64_t first, uint64_t second) {
    key += 0x9e3779b97f4a7c15;
    hash += FoldedProduct(first ^ key, second ^ 0x2d358dccaa6c78a5);
  };
  // The last pair overlaps what precedes it, which saves a loop over the rest.
  if (size >= 8) {
    size_t at = 0;
    for (; at + 16 < size; at += 16) add(load(at, uint64_t{}), load(at + 8, uint64_t{}));
    add(load(std::min(at, size - 8), uint64_t{}), load(size - 8, uint64_t{}));
  } else if (size >= 4) {
    add(load(0, uint32_t{}), load(size - 4, uint32_t{}));
  } else if (size > 0) {
    add(load(0, uint8_t{}), load(size / 2, uint8_t{}) << 8 | load(size - 1, uint8_t{}));
  }
  return HashWord(hash, size);
}

// Finds items that live in the caller's own array, at 8 bytes a slot and with no copy of the keys.
// Growing needs no item, since each slot keeps 32 bits of its hash.
class HashIndex {
 public:
  // Gives the index with this hash for which `equals(index)` holds. Where there is none, records
  // `next`, the index that the caller is about to append, and gives that.
  template <typename Equals>
  uint32_t FindOrAdd(uint64_t hash, uint32_t next, const Equals& equals) {
    if (size_ >= slots_.size() / 4 * 3) Grow();
    const auto tag = static_cast<uint32_t>(hash);
    const size_t mask = slots_.size() - 1;
    for (size_t at = tag & mask;; at = (at + 1) & mask) {
      Slot& slot = slots_[at];
      if (slot.index == kFree) {
        slot = {tag, next};
        ++size_;
        return next;
      }
      if (slot.tag == tag && equals(slot.index)) return slot.index;
    }
  }

  // Starts to load what a later FindOrAdd of this hash will read.
  void Prefetch(uint64_t hash) const {
    if (slots_.empty()) return;
    profconv::Prefetch(&slots_[static_cast<uint32_t>(hash) & (slots_.size() - 1)]);
  }

  // The index that FindOrAdd of this hash will most likely give, if it is there already. It is for
  // fetching the item ahead.
  std::optional<uint32_t> Guess(uint64_t hash) const {
    if (slots_.empty()) return std::nullopt;
    const auto tag = static_cast<uint32_t>(hash);
    const size_t mask = slots_.size() - 1;
    for (size_t at = tag & mask; slots_[at].index != kFree; at = (at + 1) & mask) {
      if (slots_[at].tag == tag) return slots_[at].index;
    }
    return std::nullopt;
  }

  // Forgets the items and keeps the memory.
  void Clear() {
    std::fill(slots_.begin(), slots_.end(), Slot{});
    size_ = 0;
  }

 private:
  static constexpr uint32_t kFree = UINT32_MAX;

  struct Slot {
    uint32_t tag = 0;
    uint32_t index = kFree;
  };

  void Grow() {
    const std::vector<Slot> old =
        std::exchange(slots_, std::vector<Slot>(std::max<size_t>(16, 2 * slots_.size())));
    const size_t mask = slots_.size() - 1;
    for (const Slot& slot : old) {
      if (slot.index == kFree) continue;
      size_t at = slot.tag & mask;
      while (slots_[at].index != kFree) at = (at + 1) & mask;
      slots_[at] = slot;
    }
  }

  std::vector<Slot> slots_;  // A power of two.
  size_t size_ = 0;
};

}  // namespace profconv

#endif  // PROFCONV_BASE_CONTAINERS_HASH_INDEX_H_
