#include "report/workbook/workbook.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "base/text.h"
#include "profile/sample_types.h"
#include "report/stacks.h"
#include "report/text/values.h"
#include "report/top/groups.h"
#include "report/top/names.h"
#include "report/workbook/over_time.h"
#include "report/workbook/sheet.h"

namespace profconv {
namespace {

using Format = Sheet::Format;
using Kind = Sheet::Chart::Kind;

// A sheet stays quick to open, and within Excel's limits.
constexpr size_t kUsualRows = 1000;
constexpr size_t kMostRows = 1'000'000;
constexpr size_t kMostGroupColumns = 1000;
constexpr size_t kMostCells = 2'000'000;

// A chart stays readable.
constexpr size_t kMostBars = 15;
constexpr size_t kMostSeries = 12;

double Ratio(double part, double whole) { return whole == 0 ? 0 : part / whole; }

size_t GroupColumns(const TopTable& table) {
  return std::min(table.groups.size(), kMostGroupColumns);
}

std::string Measure(const TopTable& table) {
  return absl::StrCat(table.options.sample_type, " (", table.unit, ")");
}

void AddGroupColumns(const TopTable& table, Sheet& sheet) {
  for (size_t i = 0; i < GroupColumns(table); ++i) {
    sheet.columns.push_back({GroupName(table.groups[i])});
  }
  if (table.groups.size() == GroupColumns(table)) return;
  absl::StrAppend(&sheet.title, "; the ", GroupColumns(table), " largest of ", table.groups.size(),
                  " groups have columns");
}

Sheet GroupSheet(const TopTable& table) {
  const double mean = table.total_spread.mean;
  const auto whole = static_cast<double>(table.total.whole);
  Sheet sheet = {"Groups",
                 absl::StrCat("Total ", Measure(table)),
                 absl::StrJoin(table.options.by, " "),
                 {{"total"}, {"share", Format::kShare}, {"of mean", Format::kRatio}}};
  for (size_t i = 0; i < std::min(table.groups.size(), kMostRows); ++i) {
    const auto net = static_cast<double>(table.groups[i].total.net);
    sheet.rows.push_back({GroupName(table.groups[i]), {net, Ratio(net, whole), Ratio(net, mean)}});
  }
  sheet.charts = {
      {Kind::kBars, "Total of each group", 0, 1, std::min(sheet.rows.size(), 2 * kMostBars)}};
  sheet.rows.push_back({"(mean)", {mean, Ratio(mean, whole), Ratio(mean, mean)}});
  return sheet;
}

Sheet CostSheet(const TopTable& table) {
  const bool is_cum = table.options.sort_by_cum;
  const auto figure = [&](const TopTable::Cost& cost) {
    return static_cast<double>(is_cum ? cost.cum : cost.flat);
  };
  const std::string name = is_cum ? "Total cost" : "Own cost";
  Sheet sheet = {name,
                 absl::StrCat(name, is_cum ? ", with callees: " : ": ", Measure(table)),
                 std::string(NameHeading(table.options.granularity)),
                 {{"sum"}, {"share", Format::kShare}}};
  if (table.rows_left_out != 0) {
    absl::StrAppend(&sheet.title, "; without ", Count(table.rows_left_out, "smaller row"));
  }
  if (table.groups.empty()) {
    sheet.charts = {{Kind::kBars, name, 0, 1, kMostBars}};
  } else {
    sheet.columns.insert(sheet.columns.end(), {{"mean"}, {"least"}, {"most"}});
    sheet.charts = {{Kind::kBars, name + ": mean, least and most", 2, 3, kMostBars},
                    {Kind::kBars, name + " in each group", sheet.columns.size(),
                     std::min(table.groups.size(), kMostSeries), kMostBars / 2}};
    AddGroupColumns(table, sheet);
  }
  for (const TopTable::Row& row : table.rows) {
    const auto is_zero = [&](const TopTable::Share& share) { return figure(share.cost) == 0; };
    const double sum = figure(row.cost);
    if (sum == 0 && std::all_of(row.shares.begin(), row.shares.end(), is_zero)) continue;
    std::vector<double>& numbers = sheet.rows.emplace_back(Sheet::Row{RowName(row)}).numbers;
    numbers = {sum, Ratio(sum, static_cast<double>(table.total.whole))};
    if (table.groups.empty()) continue;
    const TopTable::Spread& spread = is_cum ? row.cum_spread : row.flat_spread;
    numbers.insert(numbers.end(), {spread.mean, static_cast<double>(spread.least),
                                   static_cast<double>(spread.most)});
    const size_t first_group = numbers.size();
    numbers.resize(sheet.columns.size());
    for (const TopTable::Share& share : row.shares) {
      if (share.group >= GroupColumns(table)) continue;
      numbers[first_group + share.group] = figure(share.cost);
    }
  }
  return sheet;
}

Sheet TimeSheet(const Profile& profile, size_t sample_type, const TopTable& table,
                uint64_t step_nanos, size_t most_rows) {
  Diagnostics said_before;
  const StackTable stacks(profile, said_before);
  SampleGroups groups(profile, stacks, sample_type, table.options.by);
  const size_t count = std::max<size_t>(1, GroupColumns(table));
  const CostOverTime costs =
      MeasureOverTime(profile, sample_type, groups, count, step_nanos, most_rows);
  const auto step = static_cast<double>(costs.step_nanos);
  Sheet sheet = {"Over time",
                 absl::StrCat("In each ", ReadableValue(step, "ns"), " from ",
                              costs.has_one_clock ? "the" : "each group's own",
                              " first sample: ", Measure(table)),
                 "",
                 {{"seconds", Format::kRatio}}};
  AddGroupColumns(table, sheet);
  if (table.groups.empty()) sheet.columns.push_back({"all"});
  for (const std::vector<double>& slice : costs.slices) {
    Sheet::Row row = {"", {static_cast<double>(sheet.rows.size()) * step / 1e9}};
    row.numbers.insert(row.numbers.end(), slice.begin(), slice.end());
    sheet.rows.push_back(std::move(row));
  }
  sheet.charts = {{Kind::kLines, "Cost over time, in seconds", 1, std::min(count, kMostSeries),
                   sheet.rows.size()}};
  return sheet;
}

}  // namespace

absl::Status WriteWorkbook(const Profile& profile, Sink& sink, Diagnostics& diagnostics,
                           const TopOptions& options) {
  ASSIGN_OR_RETURN(const size_t sample_type, ChooseSampleType(profile, options.sample_type));
  TopOptions wanted = options;
  wanted.every_nanos = 0;
  wanted.limit = options.limit == 0 ? kUsualRows : std::min(options.limit, kMostRows);
  wanted.sort_by_cum = false;
  ASSIGN_OR_RETURN(const TopTable own, ComputeTop(profile, diagnostics, wanted));
  wanted.sort_by_cum = true;
  Diagnostics said_before;
  ASSIGN_OR_RETURN(const TopTable total, ComputeTop(profile, said_before, wanted));

  std::vector<Sheet> sheets = {CostSheet(own), CostSheet(total)};
  if (options.sort_by_cum) std::swap(sheets[0], sheets[1]);
  if (!own.groups.empty()) sheets.push_back(GroupSheet(own));
  if (!profile.timeline.empty()) {
    const size_t most_rows = kMostCells / (2 + GroupColumns(own));
    sheets.push_back(TimeSheet(profile, sample_type, own, options.every_nanos, most_rows));
  }
  return WriteSheets(sheets, sink);
}

}  // namespace profconv
