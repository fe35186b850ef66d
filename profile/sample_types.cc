#include "profile/sample_types.h"

#include <algorithm>
#include <optional>
#include <string>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/text.h"

namespace profconv {

absl::StatusOr<size_t> ChooseSampleType(const Profile& profile, absl::string_view name) {
  if (profile.sample_types.empty()) {
    return absl::InvalidArgumentError("the profile is empty: it has no sample types");
  }
  if (name.empty()) return profile.DefaultSampleType();
  if (const std::optional<size_t> found = profile.FindSampleType(name)) return *found;
  if (size_t index = 0; absl::SimpleAtoi(name, &index) && index < profile.sample_types.size()) {
    return index;
  }
  std::string names;
  for (const ValueType& type : profile.sample_types) {
    absl::StrAppend(&names, names.empty() ? "" : ", ", profile.strings[type.type]);
  }
  return absl::InvalidArgumentError(
      absl::StrCat("the profile has no sample type \"", name, "\"; choose from ", names));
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
  __int128_t gains = 0;
  __int128_t losses = 0;
  for (size_t sample = 0; sample < profile.samples.size(); ++sample) {
    const int64_t value = profile.samples.value(sample, sample_type);
    (value < 0 ? losses : gains) += value;
  }
  if (gains < INT64_MAX && losses > INT64_MIN) return;
  diagnostics.Warning(Printable(absl::StrCat(
      "the values of \"", profile.strings[profile.sample_types[sample_type].type],
      "\" add up to the limit of 64 bits, where sums stop; figures of that size are not exact")));
}

}  // namespace profconv
