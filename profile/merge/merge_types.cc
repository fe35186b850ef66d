#include "profile/merge/merge_types.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "base/status.h"
#include "base/text.h"
#include "profile/units.h"

namespace profconv {

absl::StatusOr<std::vector<TypeMerger::Column>> TypeMerger::Add(const Profile& input,
                                                                absl::string_view name) {
  std::vector<Key> keys;
  std::map<StringId, size_t> uses;
  for (const ValueType& type : input.sample_types) keys.emplace_back(type.type, uses[type.type]++);
  RETURN_IF_ERROR(CheckUnits(input, keys, name));

  if (sum_.sample_types.empty() && !keys.empty()) {
    sum_.period_type = input.period_type;
    sum_.default_sample_type = input.default_sample_type;
    default_column_ = keys.size() - 1;
  }
  if (!keys.empty()) AddPeriod(input);
  AddMissingTypes(input, keys, name);

  std::vector<Column> columns;
  std::vector<bool> is_present(sources_.size());
  for (size_t i = 0; i < keys.size(); ++i) {
    const size_t column = columns_[keys[i]];
    columns.push_back({column, AgreeOnUnit(column, input.sample_types[i].unit)});
    is_present[column] = true;
  }
  for (size_t column = 0; column < sources_.size(); ++column) {
    Sources& sources = sources_[column];
    if (!is_present[column] && sources.count_without++ == 0) {
      sources.first_without = std::string(name);
    }
  }
  if (input_count_++ == 0) first_input_ = std::string(name);
  return columns;
}

absl::Status TypeMerger::CheckUnits(const Profile& input, const std::vector<Key>& keys,
                                    absl::string_view name) const {
  for (size_t i = 0; i < keys.size(); ++i) {
    const auto known = columns_.find(keys[i]);
    if (known == columns_.end()) continue;
    const absl::string_view unit = sum_.strings[input.sample_types[i].unit];
    const absl::string_view known_unit = sum_.strings[sum_.sample_types[known->second].unit];
    if (ConvertUnit(unit, known_unit)) continue;
    return BadInput(name, "sample type \"", sum_.strings[keys[i].first], "\" is in \"", unit,
                    "\", but in \"", known_unit, "\" in ", sources_[known->second].first_with,
                    "; rename one with pbfilter --sample-type=NAME=NEW");
  }
  return absl::OkStatus();
}

void TypeMerger::AddMissingTypes(const Profile& input, const std::vector<Key>& keys,
                                 absl::string_view name) {
  for (size_t i = 0; i < keys.size(); ++i) {
    if (!columns_.try_emplace(keys[i], sources_.size()).second) continue;
    sum_.sample_types.push_back(input.sample_types[i]);
    sources_.push_back({std::string(name), first_input_, input_count_});
  }
  if (sum_.samples.width() == sources_.size()) return;
  std::vector<size_t> all(sources_.size());
  std::iota(all.begin(), all.end(), 0);
  sum_.samples.SelectColumns(all);
}

// Gives the factor for values in `unit`. The finer unit wins, so nothing is ever rounded.
int64_t TypeMerger::AgreeOnUnit(size_t column, StringId unit) {
  StringId& known = sum_.sample_types[column].unit;
  const UnitRatio ratio = *ConvertUnit(sum_.strings[unit], sum_.strings[known]);
  if (ratio.divisor == 1) return ratio.multiplier;
  known = unit;
  for (size_t sample = 0; sample < sum_.samples.size(); ++sample) {
    int64_t& value = sum_.samples.mutable_values(sample)[column];
    value = SaturatingMultiply(value, ratio.divisor);
  }
  return 1;
}

// The longest period, as in pprof. Profiles of different events have none in common.
void TypeMerger::AddPeriod(const Profile& input) {
  const std::optional<UnitRatio> ratio =
      ConvertUnit(sum_.strings[input.period_type.unit], sum_.strings[sum_.period_type.unit]);
  if (!ratio || input.period_type.type != sum_.period_type.type) {
    sum_.period_type = {};
    sum_.period = 0;
    return;
  }
  if (ratio->divisor != 1) sum_.period_type.unit = input.period_type.unit;
  sum_.period = std::max(SaturatingMultiply(sum_.period, ratio->divisor),
                         SaturatingMultiply(input.period, ratio->multiplier));
}

void TypeMerger::Finish(Diagnostics& diagnostics) {
  // The first input's default was its last type, and others have come after it.
  if (sum_.default_sample_type == 0 && default_column_ + 1 < sources_.size()) {
    sum_.default_sample_type = sum_.sample_types[default_column_].type;
  }
  for (size_t column = 0; column < sources_.size(); ++column) {
    const Sources& sources = sources_[column];
    if (sources.count_without == 0) continue;
    const size_t others = sources.count_without - 1;
    diagnostics.Warning(Printable(absl::StrCat(
        sources.first_without,
        others == 0 ? " lacks" : absl::StrCat(" and ", Count(others, "other input"), " lack"),
        " the sample type \"", sum_.strings[sum_.sample_types[column].type], "\" of ",
        sources.first_with, "; it is zero there")));
  }
}

}  // namespace profconv
