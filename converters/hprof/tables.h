#ifndef PROFCONV_CONVERTERS_HPROF_TABLES_H_
#define PROFCONV_CONVERTERS_HPROF_TABLES_H_

// The tables that give each trace its costs:
//
//   CPU SAMPLES BEGIN (total = 267) Sun Jan 13 05:57:35 2013
//   rank   self  accum   count trace method
//      1  5.24%  5.24%      14 300312 shop.Cart.total
//   CPU SAMPLES END

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace profconv::hprof {

struct Column {
  absl::string_view type;
  absl::string_view unit;
};

struct TableKind {
  absl::string_view name;
  std::array<Column, 4> columns;  // The unused ones are empty.
  bool is_timed = false;  // The first column is a row's share of the total, in milliseconds.
  bool has_class = false;
};

// In the order in which they serve as the default.
inline constexpr TableKind kTableKinds[] = {
    {"CPU SAMPLES", {{{"samples", "count"}}}},
    {"CPU TIME (ms)", {{{"time", "nanoseconds"}, {"calls", "count"}}}, true},
    {"SITES",
     {{{"inuse_space", "bytes"},
       {"inuse_objects", "count"},
       {"alloc_space", "bytes"},
       {"alloc_objects", "count"}}},
     false,
     true},
    {"MONITOR TIME", {{{"delay", "nanoseconds"}, {"contentions", "count"}}}, true, true},
};

struct Row {
  int64_t trace = 0;
  std::array<int64_t, 4> values = {};
  std::string class_name;
};

struct Table {
  size_t kind = 0;    // An index into kTableKinds.
  int64_t total = 0;  // As its first line gives it, or 0.
  std::vector<Row> rows;
};

// An empty table, if the line opens one. Lines come without blanks around them.
std::optional<Table> ParseOpening(absl::string_view line);

bool IsClosing(const Table& table, absl::string_view line);
bool IsColumnHeading(absl::string_view line);
std::optional<Row> ParseRow(const Table& table, absl::string_view line);

}  // namespace profconv::hprof

#endif  // PROFCONV_CONVERTERS_HPROF_TABLES_H_
