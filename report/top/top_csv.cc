#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/types/span.h"
#include "report/text/csv.h"
#include "report/top.h"
#include "report/top/names.h"

namespace profconv {
namespace {

using Granularity = TopOptions::Granularity;

bool HasLines(const TopOptions& options) {
  return options.granularity == Granularity::kLine || options.granularity == Granularity::kAddress;
}

std::string Header(const TopOptions& options) {
  std::vector<std::string> names = {std::string(NameHeading(options.granularity)), "flat", "cum"};
  if (options.every_nanos != 0) names.insert(names.begin(), "time");
  if (HasLines(options)) names.insert(names.end(), {"file", "line"});
  if (options.granularity == Granularity::kAddress) {
    names.insert(names.end(), {"binary", "address", "offset"});
  }
  auto next_key = static_cast<ptrdiff_t>(names.size());
  if (!options.by.empty() && options.every_nanos == 0) {
    names.insert(names.end(),
                 {"flat_mean", "flat_least", "flat_most", "cum_mean", "cum_least", "cum_most"});
  }
  for (const std::string& key : options.by) {
    const bool is_taken = std::find(names.begin(), names.end(), key) != names.end();
    names.insert(names.begin() + next_key++, CsvField(is_taken ? "label:" + key : key));
  }
  return absl::StrJoin(names, ",") + "\n";
}

// From the name to the labels, which are not included.
std::string Fields(const TopOptions& options, const TopTable::Row& row,
                   const TopTable::Cost& cost) {
  std::string fields = absl::StrCat(CsvField(row.name), ",", cost.flat, ",", cost.cum);
  if (HasLines(options)) absl::StrAppend(&fields, ",", CsvField(row.file), ",", row.line);
  if (options.granularity != Granularity::kAddress) return fields;
  absl::StrAppend(&fields, ",", CsvField(row.binary), ",");
  if (row.address != RuntimeAddress()) {
    absl::StrAppend(&fields, "0x", absl::Hex(row.address.value()));
  }
  fields += ",";
  if (row.offset) absl::StrAppend(&fields, "0x", absl::Hex(row.offset->value()));
  return fields;
}

std::string Fields(const TopTable::Spread& spread) {
  return absl::StrCat(",", CsvNumber(spread.mean), ",", spread.least, ",", spread.most);
}

absl::Span<const TopTable::Row> First(const std::vector<TopTable::Row>& rows, size_t limit) {
  return absl::MakeConstSpan(rows).subspan(0, limit == 0 ? rows.size() : limit);
}

}  // namespace

std::string TopAsCsv(const TopTable& table, size_t limit) {
  const TopOptions& options = table.options;
  std::vector<std::string> group_fields(std::max<size_t>(1, table.groups.size()));
  for (size_t i = 0; i < table.groups.size(); ++i) {
    for (const std::string& value : table.groups[i].values) {
      group_fields[i] += "," + CsvField(value);
    }
  }
  std::string csv = Header(options);
  if (options.every_nanos != 0) {
    for (const TopTable::Slice& slice : table.slices) {
      for (const TopTable::Row& row : First(slice.rows, limit)) {
        absl::StrAppend(&csv, slice.start_nanos, ",", Fields(options, row, row.cost),
                        group_fields[slice.group], "\n");
      }
    }
    return csv;
  }
  for (const TopTable::Row& row : First(table.rows, limit)) {
    if (options.by.empty()) {
      absl::StrAppend(&csv, Fields(options, row, row.cost), "\n");
      continue;
    }
    const std::string spreads = Fields(row.flat_spread) + Fields(row.cum_spread);
    for (const TopTable::Share& share : row.shares) {
      absl::StrAppend(&csv, Fields(options, row, share.cost), group_fields[share.group], spreads,
                      "\n");
    }
  }
  return csv;
}

}  // namespace profconv
