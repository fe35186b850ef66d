#ifndef PROFCONV_BASE_CONTAINERS_RADIX_SORT_H_
#define PROFCONV_BASE_CONTAINERS_RADIX_SORT_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace profconv {

// A stable sort by `key(item)`, a 64-bit number. For many items it is several times as fast as
// comparing them, more so if the keys share their high bits, as addresses do.
template <typename T, typename Key>
void RadixSort(std::vector<T>& items, const Key& key) {
  constexpr int kDigitBits = 11;
  constexpr size_t kBase = size_t{1} << kDigitBits;
  if (items.size() < kBase) {
    std::stable_sort(items.begin(), items.end(),
                     [&](const T& a, const T& b) { return key(a) < key(b); });
    return;
  }
  uint64_t varying = 0;
  for (const T& item : items) varying |= key(item) ^ key(items.front());
  std::vector<T> other(items.size());
  for (int shift = 0; shift < 64; shift += kDigitBits) {
    if ((varying >> shift) % kBase == 0) continue;
    std::array<size_t, kBase> next = {};
    for (const T& item : items) ++next[(key(item) >> shift) % kBase];
    size_t start = 0;
    for (size_t& count : next) start += std::exchange(count, start);
    for (const T& item : items) other[next[(key(item) >> shift) % kBase]++] = item;
    items.swap(other);
  }
}

}  // namespace profconv

#endif  // PROFCONV_BASE_CONTAINERS_RADIX_SORT_H_
