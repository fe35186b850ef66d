#include "converters/hprof/tables.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "profile/units.h"

namespace profconv::hprof {
namespace {

// "5.24%", or in some locales "5,24%", in hundredths of a percent.
std::optional<int64_t> ParseShare(absl::string_view word) {
  double percent = 0;
  if (!absl::ConsumeSuffix(&word, "%") ||
      !absl::SimpleAtod(absl::StrReplaceAll(word, {{",", "."}}), &percent) ||
      !(percent >= 0 && percent <= 100)) {
    return std::nullopt;
  }
  return std::llround(100 * percent);
}

}  // namespace

std::optional<Table> ParseOpening(absl::string_view line) {
  for (size_t kind = 0; kind < std::size(kTableKinds); ++kind) {
    absl::string_view rest = line;
    if (!absl::ConsumePrefix(&rest, kTableKinds[kind].name) ||
        !absl::ConsumePrefix(&rest, " BEGIN (")) {
      continue;
    }
    Table table = {kind};
    const bool has_total = absl::ConsumePrefix(&rest, "total = ") &&
                           absl::SimpleAtoi(rest.substr(0, rest.find_first_of(" )")), &table.total);
    if (has_total || !kTableKinds[kind].is_timed) return table;
  }
  return std::nullopt;
}

bool IsClosing(const Table& table, absl::string_view line) {
  return absl::ConsumePrefix(&line, kTableKinds[table.kind].name) && line == " END";
}

bool IsColumnHeading(absl::string_view line) {
  return absl::StartsWith(line, "rank ") || absl::StartsWith(line, "percent ");
}

// "RANK SELF% ACCUM% NUMBER... TRACE NAME".
std::optional<Row> ParseRow(const Table& table, absl::string_view line) {
  constexpr int64_t kNanosPerShareOfMilli = 100;
  const TableKind& kind = kTableKinds[table.kind];
  const std::vector<absl::string_view> words =
      absl::StrSplit(line, absl::ByAnyChar(" \t"), absl::SkipEmpty());
  const std::optional<int64_t> share = words.size() > 2 ? ParseShare(words[1]) : std::nullopt;
  if (!share) return std::nullopt;
  Row row;
  size_t word = 3;
  const auto take = [&](int64_t& number) {
    // The name must follow, or the number may have been cut.
    return word + 1 < words.size() && absl::SimpleAtoi(words[word++], &number) && number >= 0;
  };
  if (kind.is_timed)
    row.values[0] = SaturatingMultiply(table.total, *share * kNanosPerShareOfMilli);
  for (size_t i = kind.is_timed ? 1 : 0; i < kind.columns.size(); ++i) {
    if (!kind.columns[i].type.empty() && !take(row.values[i])) return std::nullopt;
  }
  if (!take(row.trace)) return std::nullopt;
  if (kind.has_class) row.class_name = std::string(words[word]);
  return row;
}

}  // namespace profconv::hprof
