#include "converters/hpctoolkit/samples/sample_values.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "profile/builder.h"

namespace profconv::hpctoolkit {
namespace {

constexpr double kValueLimit = 0x1p63;

}  // namespace

SampleValues::SampleValues(std::vector<SampleType> types, Profile& profile)
    : types_(std::move(types)), profile_(profile), states_(types_.size()) {}

int64_t SampleValues::Round(size_t type, double cost) {
  State& state = states_[type];
  if (cost < 0) {
    state.sums.negative -= cost;
    return 0;
  }
  state.sums.added += cost;
  if (state.sums.added * types_[type].scale >= kValueLimit) state.sums.overflowed = true;
  const double exact = cost * types_[type].scale + state.carry;
  if (exact >= kValueLimit) return INT64_MAX;
  const double rounded = std::max(0.0, std::round(exact));
  state.carry = exact - rounded;
  return static_cast<int64_t>(rounded);
}

void SampleValues::Add(size_t sample, size_t type, int64_t value) {
  size_t& column = states_[type].column;
  if (column == kNoColumn) column = columns_++;
  SampleTable& samples = profile_.samples;
  if (column >= samples.width()) {
    // Widening copies every value, so it goes in growing steps.
    std::vector<size_t> wider(std::min(types_.size(), column + column / 2 + 1));
    std::iota(wider.begin(), wider.end(), 0);
    samples.SelectColumns(wider);
  }
  int64_t& sum = samples.mutable_values(sample)[column];
  sum = SaturatingAdd(sum, value);
}

void SampleValues::Finish(bool keep_all) {
  std::vector<size_t> columns;
  for (size_t i = 0; i < types_.size(); ++i) {
    if (!keep_all && states_[i].column == kNoColumn && (columns_ != 0 || i != 0)) continue;
    columns.push_back(states_[i].column);
    profile_.sample_types.push_back(
        {profile_.strings.Intern(types_[i].name), profile_.strings.Intern(types_[i].unit)});
  }
  const bool in_place = columns.size() == profile_.samples.width() && columns.size() == columns_ &&
                        std::is_sorted(columns.begin(), columns.end());
  if (!in_place) profile_.samples.SelectColumns(columns);
}

}  // namespace profconv::hpctoolkit
