#ifndef PROFCONV_PROFILE_VALUE_TABLE_H_
#define PROFCONV_PROFILE_VALUE_TABLE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "absl/types/span.h"

namespace profconv {

// A value of one of a profile's sample types.
struct TypedValue {
  uint32_t type = 0;
  int64_t value = 0;
};

// A row of values for each sample. With a few columns it is one array. With many, nearly all values
// are zero, since a sample comes from one event of the many; then only the others are stored.
class ValueTable {
 public:
  size_t width() const { return width_; }

  void Reserve(size_t rows);
  void AddRow();
  void Widen(size_t width);

  // Rebuilds each row from the old columns listed. A column past the old ones is zero.
  void SelectColumns(absl::Span<const size_t> columns);

  int64_t Get(size_t row, size_t column) const {
    return is_sparse() ? GetSparse(row, column) : dense_[row * width_ + column];
  }
  int64_t& At(size_t row, size_t column) {
    return is_sparse() ? AtSparse(row, column) : dense_[row * width_ + column];
  }

  absl::Span<const int64_t> Row(size_t row) const {
    return {is_sparse() ? Expand(row) : dense_.data() + row * width_, width_};
  }
  absl::Span<int64_t> MutableRow(size_t row) {
    return {is_sparse() ? Expand(row) : dense_.data() + row * width_, width_};
  }

  template <typename Visit>
  void ForEach(size_t row, const Visit& visit) const {
    if (is_sparse()) {
      for (const TypedValue& cell : NonZero(row)) visit(size_t{cell.type}, cell.value);
      return;
    }
    for (size_t column = 0; column < width_; ++column) {
      if (const int64_t value = dense_[row * width_ + column]; value != 0) visit(column, value);
    }
  }

 private:
  static constexpr size_t kMaxDenseWidth = 16;

  // Has `cells`, by ascending column, until it is asked for whole.
  struct SparseRow {
    std::vector<TypedValue> cells;
    std::vector<int64_t> whole;
  };
  struct Guard;

  bool is_sparse() const { return width_ > kMaxDenseWidth; }
  int64_t GetSparse(size_t row, size_t column) const;
  int64_t& AtSparse(size_t row, size_t column);
  int64_t* Expand(size_t row) const;
  std::vector<TypedValue> NonZero(size_t row) const;

  size_t width_ = 0;
  size_t rows_ = 0;
  std::vector<int64_t> dense_;
  mutable std::vector<SparseRow> sparse_;
  std::shared_ptr<Guard> guard_;  // Of `sparse_`, which readers on several threads may expand.
};

}  // namespace profconv

#endif  // PROFCONV_PROFILE_VALUE_TABLE_H_
