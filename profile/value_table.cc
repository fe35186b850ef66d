#include "profile/value_table.h"

#include <algorithm>
#include <mutex>
#include <numeric>
#include <utility>

namespace profconv {
namespace {

std::vector<TypedValue>::iterator LowerBound(std::vector<TypedValue>& cells, size_t column) {
  return std::partition_point(cells.begin(), cells.end(),
                              [&](const TypedValue& cell) { return cell.type < column; });
}

}  // namespace

struct ValueTable::Guard {
  std::mutex mutex;
};

void ValueTable::Reserve(size_t rows) {
  is_sparse() ? sparse_.reserve(rows) : dense_.reserve(rows * width_);
}

void ValueTable::AddRow() {
  ++rows_;
  is_sparse() ? sparse_.resize(rows_) : dense_.resize(rows_ * width_);
}

void ValueTable::Widen(size_t width) {
  if (width <= width_) return;
  if (is_sparse()) {
    width_ = width;
    return;
  }
  std::vector<size_t> columns(width);
  std::iota(columns.begin(), columns.end(), 0);
  SelectColumns(columns);
}

void ValueTable::SelectColumns(absl::Span<const size_t> columns) {
  bool is_same = columns.size() == width_;
  for (size_t i = 0; is_same && i < width_; ++i) is_same = columns[i] == i;
  if (is_same) return;
  std::vector<std::vector<size_t>> targets(width_);  // The new columns of each old one.
  for (size_t i = 0; i < columns.size(); ++i) {
    if (columns[i] < width_) targets[columns[i]].push_back(i);
  }
  ValueTable selected;
  selected.width_ = columns.size();
  selected.rows_ = rows_;
  if (selected.is_sparse()) {
    selected.guard_ = std::make_shared<Guard>();
    selected.sparse_.resize(rows_);
  } else {
    selected.dense_.resize(rows_ * columns.size());
  }
  for (size_t row = 0; row < rows_; ++row) {
    ForEach(row, [&](size_t column, int64_t value) {
      for (const size_t target : targets[column]) selected.At(row, target) = value;
    });
  }
  *this = std::move(selected);
}

int64_t ValueTable::GetSparse(size_t row, size_t column) const {
  const std::lock_guard lock(guard_->mutex);
  SparseRow& stored = sparse_[row];
  if (column < stored.whole.size()) return stored.whole[column];
  const auto cell = LowerBound(stored.cells, column);
  return cell != stored.cells.end() && cell->type == column ? cell->value : 0;
}

int64_t& ValueTable::AtSparse(size_t row, size_t column) {
  SparseRow& stored = sparse_[row];
  if (!stored.whole.empty()) return Expand(row)[column];
  const auto cell = LowerBound(stored.cells, column);
  if (cell != stored.cells.end() && cell->type == column) return cell->value;
  return stored.cells.insert(cell, {static_cast<uint32_t>(column), 0})->value;
}

int64_t* ValueTable::Expand(size_t row) const {
  const std::lock_guard lock(guard_->mutex);
  SparseRow& stored = sparse_[row];
  stored.whole.resize(width_);
  for (const TypedValue& cell : std::exchange(stored.cells, {}))
    stored.whole[cell.type] = cell.value;
  return stored.whole.data();
}

std::vector<TypedValue> ValueTable::NonZero(size_t row) const {
  const std::lock_guard lock(guard_->mutex);
  const SparseRow& stored = sparse_[row];
  std::vector<TypedValue> cells;
  for (const TypedValue& cell : stored.cells) {
    if (cell.value != 0) cells.push_back(cell);
  }
  for (uint32_t column = 0; column < stored.whole.size(); ++column) {
    if (stored.whole[column] != 0) cells.push_back({column, stored.whole[column]});
  }
  return cells;
}

}  // namespace profconv
