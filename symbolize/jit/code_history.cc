#include "symbolize/jit/code_history.h"

#include <algorithm>
#include <numeric>

namespace profconv {

template <typename Visit>
void CodeHistory::ForEachNode(const JitDump::Code& code, const Visit& visit) const {
  const auto leaf = [&](RuntimeAddress bound) {
    return bounds_.size() +
           (std::lower_bound(bounds_.begin(), bounds_.end(), bound) - bounds_.begin());
  };
  for (size_t low = leaf(code.start), high = leaf(code.start + code.size); low < high;
       low /= 2, high /= 2) {
    if (low % 2 == 1) visit(low++);
    if (high % 2 == 1) visit(--high);
  }
}

CodeHistory::CodeHistory(absl::Span<const JitDump::Code> codes) {
  for (const JitDump::Code& code : codes)
    bounds_.insert(bounds_.end(), {code.start, code.start + code.size});
  std::sort(bounds_.begin(), bounds_.end());
  bounds_.erase(std::unique(bounds_.begin(), bounds_.end()), bounds_.end());

  // Counts give each list's end, and filling it backwards leaves its start.
  list_starts_.resize(2 * bounds_.size() + 1);
  for (const JitDump::Code& code : codes)
    ForEachNode(code, [&](size_t node) { ++list_starts_[node]; });
  std::partial_sum(list_starts_.begin(), list_starts_.end(), list_starts_.begin());
  lists_.resize(list_starts_.back());
  for (uint32_t index = codes.size(); index-- > 0;) {
    ForEachNode(codes[index], [&](size_t node) { lists_[--list_starts_[node]] = index; });
  }
}

CodeHistory::Codes CodeHistory::At(RuntimeAddress address, uint32_t loaded) const {
  Codes found;
  const size_t above = std::upper_bound(bounds_.begin(), bounds_.end(), address) - bounds_.begin();
  if (above == 0) return found;
  for (size_t node = bounds_.size() + above - 1; node > 0; node /= 2) {
    const auto begin = lists_.begin() + list_starts_[node];
    const auto end = lists_.begin() + list_starts_[node + 1];
    const auto next = std::lower_bound(begin, end, loaded);
    if (next != end) found.next = std::min(found.next, *next);
    if (next != begin && (found.present == kNone || next[-1] > found.present))
      found.present = next[-1];
  }
  return found;
}

}  // namespace profconv
