#include <cmath>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/text.h"
#include "report/diff/diff.h"
#include "report/text/csv.h"
#include "report/text/markdown.h"
#include "report/text/table.h"
#include "report/text/values.h"

namespace profconv {
namespace {

// A table in words, for a terminal or for Markdown.
struct Listing {
  struct Line {
    std::vector<std::string> figures;
    absl::string_view name;
    Tone tone;
  };

  absl::string_view sample_type;
  std::vector<std::string> summary;  // The first line follows the type's name.
  std::vector<TextTable::Column> columns;
  std::vector<Line> lines;
  size_t left_out = 0;
};

bool IsShown(size_t index, size_t limit) { return limit == 0 || index < limit; }

std::string Growth(double before, double after) {
  if (before == 0) return after == 0 ? "" : "new";
  return absl::StrFormat("%+.1f%%", 100 * (after - before) / std::abs(before));
}

std::string Summary(const DiffOptions& options, absl::string_view unit, double from, double to) {
  std::string text = absl::StrCat(ReadableValue(from, unit), " to ", ReadableValue(to, unit),
                                  UnitAfterTotal(options.sample_type, unit));
  if (options.normalize) return text + ", once scaled to one total";
  if (from != 0) absl::StrAppend(&text, ", ", Growth(from, to));
  return text;
}

std::string Verdict(const DiffTable& table) {
  return absl::StrFormat(
      "%s regressed by more than %g%%",
      table.regressions == 0 ? "no function" : Count(table.regressions, "function"),
      100 * table.options.fail_above.value_or(0));
}

Listing List(const DiffTable& table, size_t limit) {
  const std::string& unit = table.unit;
  Listing listing = {table.options.sample_type,
                     {Summary(table.options, unit, table.total.before, table.total.after)},
                     {{"before"}, {"after"}, {"change"}, {"change%", 8}, {"noise", 9, true}}};
  if (table.runs_before + table.runs_after > 2) {
    listing.summary.push_back(absl::StrCat("means of ", Count(table.runs_before, "run"),
                                           " before and ", table.runs_after, " after"));
  }
  if (table.pace != 1) {
    listing.summary.push_back(absl::StrFormat(
        "all functions changed together, so %s is put down to the machine", Growth(1, table.pace)));
  }
  if (table.options.fail_above) listing.summary.push_back(Verdict(table));
  if (table.regressions != 0) listing.columns.push_back({"verdict"});
  for (size_t i = 0; i < table.rows.size(); ++i) {
    const DiffTable::Row& row = table.rows[i];
    if (!IsShown(i, limit) && !row.has_regressed) continue;
    Tone tone = row.change() < 0 ? Tone::kBetter : row.has_regressed ? Tone::kHot : Tone::kWarm;
    if (std::abs(row.change()) <= row.noise) tone = Tone::kPlain;
    listing.lines.push_back({{ReadableValue(row.before, unit), ReadableValue(row.after, unit),
                              ReadableChange(row.change(), unit), Growth(row.before, row.after),
                              row.noise == 0 ? "" : ReadableValue(std::ceil(row.noise), unit),
                              row.has_regressed ? "regressed" : ""},
                             row.name,
                             tone});
  }
  listing.left_out = table.rows.size() - listing.lines.size();
  return listing;
}

Listing List(const SeriesTable& table, size_t limit) {
  const std::string& unit = table.unit;
  const size_t steps = table.runs - 1;
  Listing listing = {
      table.options.sample_type,
      {absl::StrCat(Summary(table.options, unit, table.total.first, table.total.last), ", with ",
                    Count(table.total.rises, "rise"), " in ", Count(steps, "step"))},
      {{"rises", 5}, {"first"}, {"last"}, {"growth"}}};
  for (size_t i = 0; i < table.rows.size() && IsShown(i, limit); ++i) {
    const SeriesTable::Row& row = table.rows[i];
    listing.lines.push_back(
        {{absl::StrCat(row.rises), ReadableValue(row.first, unit), ReadableValue(row.last, unit),
          ReadableChange(row.last - row.first, unit)},
         row.name,
         row.rises == steps      ? Tone::kHot
         : 2 * row.rises > steps ? Tone::kWarm
                                 : Tone::kPlain});
  }
  listing.left_out = table.rows.size() - listing.lines.size();
  return listing;
}

absl::string_view NameHeading(const DiffOptions& options) {
  return options.cum ? "function, with its callees" : "function";
}

std::string AsText(const Listing& listing, const DiffOptions& options, const TextStyle& style) {
  std::string text = absl::StrCat(Printable(listing.sample_type), ": ",
                                  absl::StrJoin(listing.summary, "\n"), "\n");
  if (listing.lines.empty()) return text;
  text += "\n";
  TextTable table(listing.columns, NameHeading(options), style, text);
  for (const Listing::Line& line : listing.lines) table.Row(line.figures, line.name, line.tone);
  table.More(listing.left_out);
  return text;
}

std::string AsMarkdown(const Listing& listing, const DiffOptions& options) {
  std::string text = absl::StrCat(MarkdownCode(listing.sample_type), ": ",
                                  MarkdownText(absl::StrJoin(listing.summary, "; ")), "\n");
  if (listing.lines.empty()) return text;
  absl::StrAppend(&text, "\n| ", NameHeading(options), " |");
  for (const TextTable::Column& column : listing.columns) {
    absl::StrAppend(&text, " ", column.heading, " |");
  }
  text += "\n|---|";
  for (size_t i = 0; i < listing.columns.size(); ++i) text += "--:|";
  for (const Listing::Line& line : listing.lines) {
    // A comment on a pull request has a limit, which a few templates' names would reach.
    constexpr size_t kLongestName = 300;
    absl::StrAppend(&text, "\n| ", MarkdownCode(Fit(line.name, kLongestName)), " |");
    for (size_t i = 0; i < listing.columns.size(); ++i) {
      absl::StrAppend(&text, " ", line.figures[i], " |");
    }
  }
  if (listing.left_out != 0) absl::StrAppend(&text, "\n\n... and ", listing.left_out, " more");
  return text + "\n";
}

}  // namespace

std::string DiffAsText(const DiffTable& table, size_t limit, const TextStyle& style) {
  return AsText(List(table, limit), table.options, style);
}

std::string DiffAsMarkdown(const DiffTable& table, size_t limit) {
  return AsMarkdown(List(table, limit), table.options);
}

std::string DiffAsCsv(const DiffTable& table, size_t limit) {
  std::string csv = "function,before,after,change\n";
  for (size_t i = 0; i < table.rows.size(); ++i) {
    const DiffTable::Row& row = table.rows[i];
    if (!IsShown(i, limit) && !row.has_regressed) continue;
    absl::StrAppend(&csv, CsvField(row.name), ",", CsvNumber(row.before), ",", CsvNumber(row.after),
                    ",", CsvNumber(row.change()), "\n");
  }
  return csv;
}

std::string SeriesAsText(const SeriesTable& table, size_t limit, const TextStyle& style) {
  return AsText(List(table, limit), table.options, style);
}

std::string SeriesAsMarkdown(const SeriesTable& table, size_t limit) {
  return AsMarkdown(List(table, limit), table.options);
}

std::string SeriesAsCsv(const SeriesTable& table, size_t limit) {
  std::string csv = "function,first,last,rises\n";
  for (size_t i = 0; i < table.rows.size() && IsShown(i, limit); ++i) {
    const SeriesTable::Row& row = table.rows[i];
    absl::StrAppend(&csv, CsvField(row.name), ",", CsvNumber(row.first), ",", CsvNumber(row.last),
                    ",", row.rises, "\n");
  }
  return csv;
}

std::string DescribeRegressions(const DiffTable& table) {
  constexpr size_t kMostNames = 3;
  constexpr size_t kLongestName = 80;
  if (table.regressions == 0) return "";
  std::vector<std::string> items;
  for (const DiffTable::Row& row : table.rows) {
    if (!row.has_regressed || items.size() == kMostNames) continue;
    items.push_back(absl::StrCat(Fit(row.name, kLongestName), " ", Growth(row.before, row.after)));
  }
  if (table.regressions > kMostNames) items.emplace_back("...");
  return absl::StrCat(Verdict(table), ": ", absl::StrJoin(items, ", "));
}

}  // namespace profconv
