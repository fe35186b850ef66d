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

}  // namespace

void RunCosts::Scale(double factor) {
  total *= factor;
  for (Cost& cost : costs) {
    cost.value *= factor;
    cost.variance *= factor * factor;
  }
}

RunCosts MeasureRun(const Profile& profile, size_t sample_type, bool cum, StringTable& names,
                    Diagnostics& diagnostics) {
  WarnOfSaturation(profile, sample_type, diagnostics);
  const StackTable stacks(profile, diagnostics);
  RowCounter counter(profile, stacks, TopOptions::Granularity::kFunction);
  const auto figure = [&](const RowCounter::Entry& entry) {
    return static_cast<double>(cum ? entry.cost.cum : entry.cost.flat);
  };
  const std::optional<SampleCounts> counts = FindCounts(profile, sample_type);
  std::vector<double> samples(counter.row_count());
  if (counts) {
    for (const RowCounter::Entry& entry : counter.Count(AmountsOf(profile, counts->type))) {
      samples[entry.row] = std::abs(figure(entry)) / counts->per_sample;
    }
  }
  RunCosts run;
  run.has_counts = counts.has_value();
  run.total = static_cast<double>(stacks.Total(sample_type).net);
  for (const RowCounter::Entry& entry : counter.Count(AmountsOf(profile, sample_type))) {
    const double value = figure(entry);
    if (value == 0) continue;
    // A count of n samples is off by about its root, and the value by as much in proportion.
    const double variance = counts ? value * value / std::max(1.0, samples[entry.row]) : 0;
    run.costs.push_back({names.Intern(counter.Describe(entry).name), value, variance});
  }
  return run;
}

}  // namespace profconv
