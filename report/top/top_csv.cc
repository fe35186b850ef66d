#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/text.h"
#include "report/top.h"

namespace profconv {
namespace {

using Granularity = TopOptions::Granularity;

bool LooksLikeFormula(absl::string_view text) {
  text = absl::StripLeadingAsciiWhitespace(text);
  if (int64_t number = 0; absl::StartsWith(text, "-") && absl::SimpleAtoi(text, &number)) {
    return false;
  }
  // East Asian spreadsheets take the full-width signs too.
  for (const char* sign : {"=", "+", "-", "@", "＝", "＋", "－", "＠"}) {
    if (absl::StartsWith(text, sign)) return true;
  }
  return false;
}

std::string Field(absl::string_view text) {
  std::string field = Printable(text);
  if (LooksLikeFormula(field)) field.insert(0, "'");
  // In much of Europe, spreadsheets split at semicolons.
  if (field.find_first_of(",;\"") == std::string::npos) return field;
  return absl::StrCat("\"", absl::StrReplaceAll(field, {{"\"", "\"\""}}), "\"");
}

std::string Header(const TopOptions& options) {
  std::vector<std::string> names = {
      options.granularity == Granularity::kBinary ? "binary" : "function", "flat", "cum"};
  if (options.granularity == Granularity::kLine) names.insert(names.end(), {"file", "line"});
  if (!options.by.empty()) {
    constexpr ptrdiff_t kSpreadColumns = 6;
    names.insert(names.end(),
                 {"flat_mean", "flat_least", "flat_most", "cum_mean", "cum_least", "cum_most"});
    for (const std::string& key : options.by) {
      const bool is_taken = std::find(names.begin(), names.end(), key) != names.end();
      names.insert(names.end() - kSpreadColumns, Field(is_taken ? "label:" + key : key));
    }
  }
  return absl::StrJoin(names, ",") + "\n";
}

std::string Fields(const TopTable::Spread& spread) {
  const int decimals = spread.mean == std::trunc(spread.mean) ? 0 : 3;
  return absl::StrFormat(",%.*f,%d,%d", decimals, spread.mean, spread.least, spread.most);
}

}  // namespace

std::string TopAsCsv(const TopTable& table, size_t limit) {
  std::vector<std::string> group_fields;
  for (const TopTable::Group& group : table.groups) {
    std::string& fields = group_fields.emplace_back();
    for (const std::string& value : group.values) absl::StrAppend(&fields, ",", Field(value));
  }
  std::string csv = Header(table.options);
  for (size_t i = 0; i < table.rows.size() && (limit == 0 || i < limit); ++i) {
    const TopTable::Row& row = table.rows[i];
    const std::string name = Field(row.name);
    const std::string place = table.options.granularity == Granularity::kLine
                                  ? absl::StrCat(",", Field(row.file), ",", row.line)
                                  : "";
    if (table.options.by.empty()) {
      absl::StrAppend(&csv, name, ",", row.cost.flat, ",", row.cost.cum, place, "\n");
      continue;
    }
    const std::string spreads = Fields(row.flat_spread) + Fields(row.cum_spread);
    for (const TopTable::Share& share : row.shares) {
      absl::StrAppend(&csv, name, ",", share.cost.flat, ",", share.cost.cum, place,
                      group_fields[share.group], spreads, "\n");
    }
  }
  return csv;
}

}  // namespace profconv
