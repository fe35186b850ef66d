#include "profile/sample_types.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/text.h"

namespace profconv {
namespace {

constexpr std::pair<absl::string_view, absl::string_view> kSynonyms[] = {
    {"space", "inuse_space"},         {"objects", "inuse_objects"},
    {"cpu-cycles", "cycles"},         {"branch-instructions", "branches"},
    {"faults", "page-faults"},        {"cs", "context-switches"},
    {"migrations", "cpu-migrations"},
};

absl::string_view UsualName(absl::string_view name) {
  for (const auto& [other, usual] : kSynonyms) {
    if (name == other) return usual;
  }
  return name;
}

// Whether all of "period=1000,call-graph=fp" is about how to sample, and not about what.
bool AreSamplingTerms(absl::string_view terms) {
  for (const absl::string_view term : absl::StrSplit(terms, ',', absl::SkipEmpty())) {
    const absl::string_view key = term.substr(0, term.find('='));
    if (key != "period" && key != "freq" && key != "call-graph" && key != "stack-size" &&
        key != "max-stack") {
      return false;
    }
  }
  return true;
}

// perf-list(1) has the modifiers. Only those that choose whose events count change the meaning.
// "H", for the host, is perf's default, which some versions spell out.
std::string MeaningOfEvent(absl::string_view event) {
  std::string scope;
  const size_t end = event.find_last_not_of("ukhIGHpPSDWebR");
  if (end != absl::string_view::npos && (event[end] == ':' || event[end] == '/')) {
    for (const char modifier : {'u', 'k', 'h', 'I', 'G'}) {
      if (event.find(modifier, end) != absl::string_view::npos) scope += modifier;
    }
    event = event.substr(0, event[end] == ':' ? end : end + 1);
  }
  if (scope == "ukh") scope.clear();
  const std::vector<absl::string_view> parts = absl::StrSplit(event, '/');
  if (parts.size() == 3 && parts[2].empty()) {
    const size_t comma = std::min(parts[1].find(','), parts[1].size());
    if (AreSamplingTerms(parts[1])) {
      event = parts[0];
    } else if (parts[0] == "cpu" && AreSamplingTerms(parts[1].substr(comma))) {
      event = parts[1].substr(0, comma);
    }
  }
  return absl::StrCat(UsualName(event), scope.empty() ? "" : ":", scope);
}

// The sums of a type's positive values and of its negative ones.
struct Extremes {
  __int128_t gains = 0;
  __int128_t losses = 0;

  void Add(int64_t value) { (value < 0 ? losses : gains) += value; }
};

void WarnIfSaturated(const Profile& profile, size_t type, const Extremes& sums,
                     Diagnostics& diagnostics) {
  if (sums.gains < INT64_MAX && sums.losses > INT64_MIN) return;
  diagnostics.Warning(Printable(absl::StrCat(
      "the values of \"", profile.strings[profile.sample_types[type].type],
      "\" add up to the limit of 64 bits, where sums stop; figures of that size are not exact")));
}

}  // namespace

std::string MeaningOfType(absl::string_view name) {
  for (const absl::string_view suffix : {"_sample", "_event"}) {
    if (absl::ConsumeSuffix(&name, suffix)) return absl::StrCat(MeaningOfEvent(name), suffix);
  }
  return std::string(UsualName(name));
}

absl::StatusOr<size_t> ChooseSampleType(const Profile& profile, absl::string_view name) {
  if (profile.sample_types.empty()) {
    return absl::InvalidArgumentError("the profile is empty: it has no sample types");
  }
  if (name.empty()) return profile.DefaultSampleType();
  if (const std::optional<size_t> found = profile.FindSampleType(name)) return *found;
  if (size_t index = 0; absl::SimpleAtoi(name, &index) && index < profile.sample_types.size()) {
    return index;
  }
  const std::string meaning = MeaningOfType(name);
  for (size_t i = 0; i < profile.sample_types.size(); ++i) {
    if (MeaningOfType(profile.strings[profile.sample_types[i].type]) == meaning) return i;
  }
  return absl::InvalidArgumentError(absl::StrCat("the profile has no sample type \"", name,
                                                 "\"; choose from ", ListSampleTypes(profile)));
}

std::string ListSampleTypes(const Profile& profile) {
  constexpr size_t kLongestList = 2000;
  std::string names;
  for (const ValueType& type : profile.sample_types) {
    if (names.size() > kLongestList) return names + ", ...";
    absl::StrAppend(&names, names.empty() ? "" : ", ", profile.strings[type.type]);
  }
  return names;
}

Label BaseLabel(Profile& profile) {
  return {profile.strings.Intern(kBaseLabelKey), profile.strings.Intern(kBaseLabelValue)};
}

bool HasBaseLabel(const Profile& profile, absl::Span<const Label> labels) {
  return std::any_of(labels.begin(), labels.end(), [&](const Label& label) {
    return profile.strings[label.key] == kBaseLabelKey &&
           profile.strings[label.str] == kBaseLabelValue;
  });
}

void WarnOfSaturation(const Profile& profile, size_t sample_type, Diagnostics& diagnostics) {
  Extremes sums;
  for (size_t sample = 0; sample < profile.samples.size(); ++sample) {
    sums.Add(profile.samples.value(sample, sample_type));
  }
  WarnIfSaturated(profile, sample_type, sums, diagnostics);
}

void WarnOfSaturation(const Profile& profile, Diagnostics& diagnostics) {
  std::vector<Extremes> sums(profile.samples.width());
  for (size_t sample = 0; sample < profile.samples.size(); ++sample) {
    profile.samples.ForEachValue(sample,
                                 [&](size_t type, int64_t value) { sums[type].Add(value); });
  }
  for (size_t type = 0; type < sums.size(); ++type) {
    WarnIfSaturated(profile, type, sums[type], diagnostics);
  }
}

}  // namespace profconv
