#include "profile/merge/merge_types.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "base/status.h"
#include "base/text.h"
#include "profile/merge.h"
#include "profile/sample_types.h"
#include "profile/units.h"

namespace profconv {

// Names go first, so that a profile with both "cycles" and "cycles:P" keeps them apart. Several
// types of one name match in order.
void TypeMerger::MatchColumns(const Profile& input) {
  matched_.assign(input.sample_types.size(), std::nullopt);
  absl::flat_hash_set<size_t> taken;
  absl::flat_hash_map<StringId, size_t> uses;
  for (size_t i = 0; i < matched_.size(); ++i) {
    const StringId name = input.sample_types[i].type;
    const auto known = by_name_.find(input.strings[name]);
    const size_t nth = uses[name]++;
    if (known == by_name_.end() || nth >= known->second.size()) continue;
    matched_[i] = known->second[nth];
    taken.insert(*matched_[i]);
  }
  for (size_t i = 0; i < matched_.size(); ++i) {
    if (matched_[i]) continue;
    const ValueType& type = input.sample_types[i];
    const auto known = by_meaning_.find(MeaningOfType(input.strings[type.type]));
    if (known == by_meaning_.end()) continue;
    const size_t column = known->second;
    const absl::string_view unit = sum_.strings[sum_.sample_types[column].unit];
    if (ConvertUnit(input.strings[type.unit], unit) && taken.insert(column).second) {
      matched_[i] = column;
    }
  }
}

absl::Status TypeMerger::Check(const Profile& input, absl::string_view name, bool is_base) {
  MatchColumns(input);
  const size_t other_side = is_base ? 0 : 1;
  bool shares_a_type = false;
  for (size_t i = 0; i < matched_.size(); ++i) {
    if (!matched_[i]) continue;
    const Sources& sources = sources_[*matched_[i]];
    shares_a_type |= sources.is_on_side[other_side];
    const ValueType& type = input.sample_types[i];
    const absl::string_view known_unit = sum_.strings[sum_.sample_types[*matched_[i]].unit];
    if (ConvertUnit(input.strings[type.unit], known_unit)) continue;
    return Because(kTypesDiffer, BadInput(name, "sample type \"", input.strings[type.type],
                                          "\" is in \"", input.strings[type.unit], "\", but in \"",
                                          known_unit, "\" in ", inputs_[sources.first_with]));
  }
  if (shares_a_type || matched_.empty() || !first_on_side_[other_side]) return absl::OkStatus();
  return Because(kTypesDiffer,
                 BadInput(name, "there is nothing to subtract: none of its sample types (",
                          ListSampleTypes(input), ") is one of those of ",
                          inputs_[*first_on_side_[other_side]], " (", ListSampleTypes(sum_), ")"));
}

std::vector<TargetColumn> TypeMerger::Add(const Profile& input, absl::string_view name,
                                          bool is_base) {
  const size_t side = is_base ? 1 : 0;
  if (!matched_.empty()) {
    AddPeriod(input);
    if (!first_on_side_[side]) first_on_side_[side] = inputs_.size();
  }
  const bool is_first = sources_.empty();
  std::vector<TargetColumn> columns;
  absl::flat_hash_map<size_t, int64_t> refined;  // Factors for the sum's own values.
  for (size_t i = 0; i < matched_.size(); ++i) {
    const ValueType& type = input.sample_types[i];
    const size_t column = matched_[i] ? *matched_[i] : AddColumn(type);
    ValueType& known = sum_.sample_types[column];
    // Beside "alloc_space", a bare "space" would not say which it is.
    if (absl::StartsWith(sum_.strings[type.type], "inuse_")) known.type = type.type;
    // The finer unit wins, so nothing is ever rounded.
    const UnitRatio ratio =
        ConvertUnit(sum_.strings[type.unit], sum_.strings[known.unit]).value_or(UnitRatio());
    if (ratio.divisor != 1) {
      known.unit = type.unit;
      refined[column] = ratio.divisor;
    }
    columns.push_back({column, is_base ? -ratio.multiplier : ratio.multiplier});

    Sources& sources = sources_[column];
    ++sources.count;
    sources.is_on_side[side] = true;
    if (sources.first_without == inputs_.size()) ++sources.first_without;
    if (is_first && !is_default_named_) {
      default_column_ = column;
      is_default_named_ = type.type != 0 && type.type == input.default_sample_type;
    }
  }
  sum_.samples.Widen(sources_.size());
  if (!refined.empty()) {
    ChangeValues(sum_, [&](const ValuePart& part) {
      const auto factor = refined.find(part.type);
      return factor == refined.end() ? part.value : SaturatingMultiply(part.value, factor->second);
    });
  }
  inputs_.emplace_back(name);
  return columns;
}

size_t TypeMerger::AddColumn(const ValueType& type) {
  const size_t column = sources_.size();
  by_name_[sum_.strings[type.type]].push_back(column);
  by_meaning_.try_emplace(MeaningOfType(sum_.strings[type.type]), column);
  sum_.sample_types.push_back(type);
  sources_.push_back({inputs_.size()});
  return column;
}

// The longest period, as in pprof. Profiles of different events have none in common.
void TypeMerger::AddPeriod(const Profile& input) {
  if (sources_.empty()) sum_.period_type = input.period_type;
  const std::optional<UnitRatio> ratio =
      ConvertUnit(sum_.strings[input.period_type.unit], sum_.strings[sum_.period_type.unit]);
  if (!ratio || MeaningOfType(sum_.strings[input.period_type.type]) !=
                    MeaningOfType(sum_.strings[sum_.period_type.type])) {
    sum_.period_type = {};
    sum_.period = 0;
    return;
  }
  if (ratio->divisor != 1) sum_.period_type.unit = input.period_type.unit;
  sum_.period = std::max(SaturatingMultiply(sum_.period, ratio->divisor),
                         SaturatingMultiply(input.period, ratio->multiplier));
}

// The first input's. A difference opens on a type that both sides have.
void TypeMerger::ChooseDefault() {
  if (sources_.empty()) return;
  for (size_t column = sources_.size(); column-- > 0;) {
    if (sources_[default_column_].is_on_both_sides()) break;
    if (sources_[column].is_on_both_sides()) default_column_ = column;
  }
  if (is_default_named_ || default_column_ + 1 < sources_.size()) {
    sum_.default_sample_type = sum_.sample_types[default_column_].type;
  }
}

void TypeMerger::Finish(Diagnostics& diagnostics) {
  constexpr size_t kMostWarnings = 10;
  ChooseDefault();
  size_t lacking = 0;
  for (size_t column = 0; column < sources_.size(); ++column) {
    const Sources& sources = sources_[column];
    if (sources.count == inputs_.size() || ++lacking > kMostWarnings) continue;
    const size_t others = inputs_.size() - sources.count - 1;
    diagnostics.Warning(Printable(absl::StrCat(
        inputs_[sources.first_without],
        others == 0 ? " lacks" : absl::StrCat(" and ", Count(others, "other input"), " lack"),
        " the sample type \"", sum_.strings[sum_.sample_types[column].type], "\" of ",
        inputs_[sources.first_with], "; it is zero there")));
  }
  if (lacking > kMostWarnings) {
    diagnostics.Warning(
        absl::StrCat("some inputs lack ", Count(lacking - kMostWarnings, "more sample type")));
  }
}

}  // namespace profconv
