#ifndef PROFCONV_PROFILE_RUN_TABLE_H_
#define PROFCONV_PROFILE_RUN_TABLE_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/types/span.h"

namespace profconv {

// A sequence of short arrays, such as stacks, packed into large blocks. Growing copies nothing, so
// memory never doubles for a moment, and spans stay valid for the life of the table.
template <typename T>
class RunTable {
 public:
  size_t size() const { return runs_.size(); }

  absl::Span<const T> operator[](size_t index) const {
    const Run& run = runs_[index];
    return {blocks_[run.block].data() + run.offset, run.size};
  }

  void Reserve(size_t runs) { runs_.reserve(runs); }

  void Add(absl::Span<const T> items) { runs_.push_back(Keep(items)); }

  // The old items' memory is not reclaimed.
  void Replace(size_t index, absl::Span<const T> items) { runs_[index] = Keep(items); }

  // Calls `change` with a reference to each item of each run.
  template <typename Change>
  void ForEachItem(const Change& change) {
    for (const Run& run : runs_) {
      std::for_each_n(blocks_[run.block].begin() + run.offset, run.size, change);
    }
  }

 private:
  struct Run {
    uint32_t block;
    uint32_t offset;
    uint32_t size;
  };

  Run Keep(absl::Span<const T> items) {
    if (blocks_.empty() || blocks_.back().capacity() - blocks_.back().size() < items.size()) {
      const size_t usual = size_t{256} << std::min<size_t>(blocks_.size(), 10);
      blocks_.emplace_back().reserve(std::max(usual, items.size()));
    }
    std::vector<T>& block = blocks_.back();
    const Run run = {static_cast<uint32_t>(blocks_.size() - 1), static_cast<uint32_t>(block.size()),
                     static_cast<uint32_t>(items.size())};
    block.insert(block.end(), items.begin(), items.end());
    return run;
  }

  std::vector<std::vector<T>> blocks_;
  std::vector<Run> runs_;
};

}  // namespace profconv

#endif  // PROFCONV_PROFILE_RUN_TABLE_H_
