#include "report/diff/run_costs.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "profile/sample_types.h"
#include "profile/units.h"
#include "report/stacks.h"
#include "report/top/rows.h"

namespace profconv {
namespace {

constexpr double kSamplesOfPacer = 100;

// Where the number of samples behind a type's values can be read: so much of a type is one sample.
struct SampleCounts {
  size_t type;
  double per_sample;
};

std::optional<SampleCounts> CountsByPeriod(const Profile& profile, size_t type) {
  const ValueType& own = profile.sample_types[type];
  const absl::string_view unit = profile.strings[own.unit];
  const std::optional<UnitRatio> ratio =
      ConvertUnit(profile.strings[profile.period_type.unit], unit);
  if (!ratio || profile.period <= 1) return std::nullopt;
  // Any two counts convert, though they count different things.
  if (ConvertUnit(unit, "count") && own.type != profile.period_type.type) return std::nullopt;
  return SampleCounts{type, static_cast<double>(profile.period) *
                                static_cast<double>(ratio->multiplier) /
                                static_cast<double>(ratio->divisor)};
}

std::optional<SampleCounts> FindCounts(const Profile& profile, size_t type) {
  const absl::string_view name = profile.strings[profile.sample_types[type].type];
  if (absl::EndsWith(name, "samples") || absl::EndsWith(name, "_sample")) return {{type, 1}};
  const bool is_time = name == "cpu" || name == "time" || name == "wall";
  for (const std::string& other :
       {absl::StrCat(absl::StripSuffix(name, "_event"), "_sample"), absl::StrCat(name, "_samples"),
        std::string(is_time ? "samples" : "")}) {
    const std::optional<size_t> found = profile.FindSampleType(other);
    if (found && !other.empty()) return {{*found, 1}};
  }
  // A heap's objects are sampled by their bytes.
  if (absl::EndsWith(name, "objects")) {
    type = profile.FindSampleType(absl::StrCat(absl::StripSuffix(name, "objects"), "space"))
               .value_or(type);
  }
  return CountsByPeriod(profile, type);
}

bool DependsOnMachine(const Profile& profile, const ValueType& type) {
  return ConvertUnit(profile.strings[type.unit], "nanoseconds") ||
         absl::StrContains(profile.strings[type.type], "cycles");
}

}  // namespace

void RunCosts::Scale(double factor) {
  total *= factor;
  for (Cost& cost : costs) {
    cost.value *= factor;
    cost.variance *= factor * factor;
  }
  for (auto& [name, value] : pacers) value *= factor;
}

double SharedChange(const RunCosts& before, const RunCosts& after) {
  std::vector<double> factors;
  for (const auto& [name, value] : before.pacers) {
    const auto later = after.pacers.find(name);
    if (later != after.pacers.end()) factors.push_back(later->second / value);
  }
  if (factors.size() < 3) return 1;
  std::sort(factors.begin(), factors.end());
  const size_t outliers = factors.size() / 4;
  return std::clamp(1.0, factors[outliers], factors[factors.size() - 1 - outliers]);
}

RunCosts MeasureRun(const Profile& profile, size_t sample_type, bool cum, StringTable& names,
                    Diagnostics& diagnostics) {
  WarnOfSaturation(profile, sample_type, diagnostics);
  const StackTable stacks(profile, diagnostics);
  RowCounter counter(profile, stacks, TopOptions::Granularity::kFunction);
  const auto figure = [&](const TopTable::Cost& cost) {
    return static_cast<double>(cum ? cost.cum : cost.flat);
  };
  const std::optional<SampleCounts> counts = FindCounts(profile, sample_type);
  std::vector<TopTable::Cost> counted(counter.row_count());
  if (counts) {
    for (const RowCounter::Entry& entry : counter.Count(AmountsOf(profile, counts->type))) {
      counted[entry.row] = entry.cost;
    }
  }
  const bool has_pacers = counts && DependsOnMachine(profile, profile.sample_types[sample_type]);
  RunCosts run;
  run.has_counts = counts.has_value();
  run.total = static_cast<double>(stacks.Total(sample_type).net);
  for (const RowCounter::Entry& entry : counter.Count(AmountsOf(profile, sample_type))) {
    const double value = figure(entry.cost);
    if (value == 0) continue;
    const StringId name = names.Intern(counter.Describe(entry).name);
    // A count of n samples is off by about its root, and the value by as much in proportion.
    const double samples = counts ? std::abs(figure(counted[entry.row])) / counts->per_sample : 0;
    run.costs.push_back({name, value, counts ? value * value / std::max(1.0, samples) : 0});
    if (has_pacers && entry.cost.flat > 0 &&
        static_cast<double>(counted[entry.row].flat) >= kSamplesOfPacer * counts->per_sample) {
      run.pacers[name] = static_cast<double>(entry.cost.flat);
    }
  }
  return run;
}

}  // namespace profconv
