#include "report/diff/diff.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "base/status.h"
#include "profile/merge.h"
#include "profile/sample_types.h"
#include "profile/units.h"
#include "report/diff/run_costs.h"
#include "report/top/rows.h"

namespace profconv {
namespace {

constexpr double kStandardErrors = 3;

// One function's cost over the runs of one side. A run that lacks it counts as zero.
struct Estimate {
  double mean = 0;
  double by_counts = 0;  // The variance of one run, as its samples' numbers tell it,
  double by_spread = 0;  // and as the runs do, if there are several.
};

double MeanTotal(absl::Span<const RunCosts> runs) {
  double sum = 0;
  for (const RunCosts& run : runs) sum += run.total;
  return sum / static_cast<double>(runs.size());
}

std::vector<RunCosts> Normalized(std::vector<RunCosts> runs, size_t reference_count) {
  const double total = MeanTotal(absl::MakeConstSpan(runs).first(reference_count));
  for (RunCosts& run : runs) {
    if (total > 0 && run.total > 0) {
      run.Scale(total / run.total);
      run.total = total;
    }
  }
  return runs;
}

// By name.
std::vector<Estimate> EstimateCosts(absl::Span<const RunCosts> runs, size_t name_count) {
  const auto count = static_cast<double>(runs.size());
  std::vector<Estimate> estimates(name_count);
  std::vector<double> absences(name_count, count);
  for (const RunCosts& run : runs) {
    for (const RunCosts::Cost& cost : run.costs) {
      estimates[cost.name].mean += cost.value;
      estimates[cost.name].by_counts += cost.variance / count;
      --absences[cost.name];
    }
  }
  for (Estimate& estimate : estimates) estimate.mean /= count;
  if (runs.size() == 1) return estimates;
  const auto add_deviation = [&](Estimate& estimate, double value, double times) {
    estimate.by_spread += times * (value - estimate.mean) * (value - estimate.mean) / (count - 1);
  };
  for (const RunCosts& run : runs) {
    for (const RunCosts::Cost& cost : run.costs) add_deviation(estimates[cost.name], cost.value, 1);
  }
  for (size_t name = 0; name < name_count; ++name) {
    add_deviation(estimates[name], 0, absences[name]);
  }
  return estimates;
}

// A few runs may agree by chance, so the counts are a floor. A single run is taken to be as noisy
// as those of the other side.
double VarianceOfMean(const Estimate& own, size_t runs, const Estimate& other) {
  return std::max(own.by_counts, (runs > 1 ? own : other).by_spread) / static_cast<double>(runs);
}

// Two runs have no spread to show the machine's noise, but that moves all functions alike. So does
// a rare kind of regression, which is why no more than the limit is put down to the machine.
double PaceOf(const RunCosts& before, const RunCosts& after, double limit) {
  constexpr double kLeastWorthTelling = 0.01;
  const double pace = std::clamp(SharedChange(before, after), 1 / (1 + limit), 1 + limit);
  return std::abs(pace - 1) < kLeastWorthTelling ? 1 : pace;
}

bool HasRegressed(const DiffTable::Row& row, const DiffTable& table) {
  const DiffOptions& options = table.options;
  if (!options.fail_above) return false;
  // 110 is not more than 10% above 100, however the product is rounded.
  constexpr double kRounding = 1 + 1e-12;
  const double limit = *options.fail_above * std::abs(row.before) * kRounding;
  const double growth = row.after / table.pace - row.before;
  // Where all others gained, the one that stood still has not regressed.
  return growth > limit && row.change() > limit / 2 && growth > row.noise &&
         row.after * kRounding >= options.min_share * std::abs(table.total.after);
}

}  // namespace

struct Runs::Costs {
  DiffOptions options;  // From the first run on, with the name of its sample type.
  std::string unit;
  std::string first_name;
  StringTable names;
  std::vector<RunCosts> runs;
};

Runs::Runs(const DiffOptions& options) : costs_(std::make_unique<Costs>(Costs{options})) {}
Runs::~Runs() = default;

absl::Status Runs::Add(const Profile& profile, absl::string_view name, Diagnostics& diagnostics) {
  Costs& costs = *costs_;
  const absl::StatusOr<size_t> type = ChooseSampleType(profile, costs.options.sample_type);
  if (!type.ok() && costs.runs.empty()) return BadInput(name, type.status().message());
  if (!type.ok()) {
    return Because(kTypesDiffer,
                   BadInput(name, "it lacks the sample type \"", costs.options.sample_type,
                            "\" of ", costs.first_name, ", and has ", ListSampleTypes(profile)));
  }
  // A recording that failed must not pass for a run that got faster.
  if (costs.options.fail_above && AmountsOf(profile, *type).empty()) {
    return BadInput(name, "it has no samples to compare");
  }
  const absl::string_view unit = profile.strings[profile.sample_types[*type].unit];
  if (costs.runs.empty()) {
    costs.options.sample_type = std::string(profile.strings[profile.sample_types[*type].type]);
    costs.unit = std::string(unit);
    costs.first_name = std::string(name);
  }
  const std::optional<UnitRatio> ratio = ConvertUnit(unit, costs.unit);
  if (!ratio) {
    return Because(kTypesDiffer,
                   BadInput(name, "sample type \"", costs.options.sample_type, "\" is in \"", unit,
                            "\", but in \"", costs.unit, "\" in ", costs.first_name));
  }
  RunCosts run = MeasureRun(profile, *type, costs.options.cum, costs.names, diagnostics);
  run.Scale(static_cast<double>(ratio->multiplier) / static_cast<double>(ratio->divisor));
  costs.runs.push_back(std::move(run));
  return absl::OkStatus();
}

absl::StatusOr<DiffTable> Runs::Compare(size_t runs_before, Diagnostics& diagnostics) const {
  const Costs& costs = *costs_;
  if (runs_before == 0 || runs_before >= costs.runs.size()) {
    return absl::InvalidArgumentError("a comparison needs a run before and a run after");
  }
  const std::vector<RunCosts> runs =
      costs.options.normalize ? Normalized(costs.runs, runs_before) : costs.runs;
  const absl::Span<const RunCosts> earlier = absl::MakeConstSpan(runs).first(runs_before);
  const absl::Span<const RunCosts> later = absl::MakeConstSpan(runs).subspan(runs_before);
  DiffTable table = {costs.options, costs.unit, earlier.size(), later.size()};
  table.total = {"", MeanTotal(earlier), MeanTotal(later)};
  if (costs.options.fail_above && !costs.options.normalize && runs.size() == 2) {
    table.pace = PaceOf(runs[0], runs[1], *costs.options.fail_above);
  }
  const std::vector<Estimate> before = EstimateCosts(earlier, costs.names.size());
  const std::vector<Estimate> after = EstimateCosts(later, costs.names.size());
  for (StringId name = 1; name < costs.names.size(); ++name) {
    const double variance = VarianceOfMean(before[name], earlier.size(), after[name]) +
                            VarianceOfMean(after[name], later.size(), before[name]);
    DiffTable::Row row = {std::string(costs.names[name]), before[name].mean, after[name].mean,
                          kStandardErrors * std::sqrt(variance)};
    row.has_regressed = HasRegressed(row, table);
    table.regressions += row.has_regressed ? 1 : 0;
    table.rows.push_back(std::move(row));
  }
  std::sort(table.rows.begin(), table.rows.end(), [](const auto& a, const auto& b) {
    return std::forward_as_tuple(std::abs(b.change()), b.after, a.name) <
           std::forward_as_tuple(std::abs(a.change()), a.after, b.name);
  });
  if (table.regressions != 0 && runs.size() == 2 && !runs[0].has_counts && !runs[1].has_counts) {
    diagnostics.NoteFor(kNoiseUnknown,
                        "the profiles do not count their samples, so values are taken as exact");
  }
  return table;
}

absl::StatusOr<SeriesTable> Runs::AsSeries() const {
  const Costs& costs = *costs_;
  if (costs.runs.size() < 2) return absl::InvalidArgumentError("a series needs two runs or more");
  const std::vector<RunCosts> runs =
      costs.options.normalize ? Normalized(costs.runs, 1) : costs.runs;
  SeriesTable table = {costs.options, costs.unit, runs.size()};
  table.total = {"", runs.front().total, runs.back().total};
  std::vector<SeriesTable::Row> rows(costs.names.size());
  std::vector<double> now(rows.size());
  for (const RunCosts::Cost& cost : runs[0].costs) {
    rows[cost.name].first = rows[cost.name].last = cost.value;
  }
  for (size_t i = 1; i < runs.size(); ++i) {
    table.total.rises += runs[i].total > runs[i - 1].total ? 1 : 0;
    for (const RunCosts::Cost& cost : runs[i].costs) now[cost.name] = cost.value;
    // Only what is in one of the two runs can have changed.
    for (const RunCosts* run : {&runs[i - 1], &runs[i]}) {
      for (const RunCosts::Cost& cost : run->costs) {
        SeriesTable::Row& row = rows[cost.name];
        row.rises += now[cost.name] > row.last ? 1 : 0;
        row.last = now[cost.name];
      }
    }
    for (const RunCosts::Cost& cost : runs[i].costs) now[cost.name] = 0;
  }
  for (StringId name = 1; name < rows.size(); ++name) {
    rows[name].name = std::string(costs.names[name]);
    table.rows.push_back(std::move(rows[name]));
  }
  std::sort(table.rows.begin(), table.rows.end(), [](const auto& a, const auto& b) {
    return std::forward_as_tuple(b.rises, b.last - b.first, a.name) <
           std::forward_as_tuple(a.rises, a.last - a.first, b.name);
  });
  return table;
}

}  // namespace profconv
