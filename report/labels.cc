#include "report/labels.h"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace profconv {

LabelTexts::LabelTexts(const Profile& profile) : profile_(profile) {
  absl::flat_hash_map<StringId, StringId> units;
  for (LabelSetId set = 0; set < profile.samples.label_set_count(); ++set) {
    for (const Label& label : profile.samples.label_set(set)) {
      // Writers that leave the unit out mean the same one as those that give it.
      if (label.str != 0 || label.num_unit == 0) continue;
      const StringId first = units.try_emplace(label.key, label.num_unit).first->second;
      if (first != label.num_unit) keys_with_several_units_.insert(label.key);
    }
  }
}

std::string LabelTexts::TextOf(const Label& label) const {
  if (label.str != 0) return std::string(profile_.strings[label.str]);
  if (label.num_unit == 0 || !keys_with_several_units_.contains(label.key)) {
    return absl::StrCat(label.num);
  }
  return absl::StrCat(label.num, " ", profile_.strings[label.num_unit]);
}

std::map<absl::string_view, std::string> LabelTexts::Of(LabelSetId set) const {
  std::vector<std::pair<absl::string_view, std::string>> pairs;
  for (const Label& label : profile_.samples.label_set(set)) {
    pairs.emplace_back(profile_.strings[label.key], TextOf(label));
  }
  std::sort(pairs.begin(), pairs.end());
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  std::map<absl::string_view, std::string> texts;
  for (const auto& [key, value] : pairs) {
    std::string& text = texts[key];
    absl::StrAppend(&text, text.empty() ? "" : ",", value);
  }
  return texts;
}

std::string LabelTexts::Of(LabelSetId set, absl::string_view key) const {
  std::set<std::string> values;
  for (const Label& label : profile_.samples.label_set(set)) {
    if (profile_.strings[label.key] == key) values.insert(TextOf(label));
  }
  return absl::StrJoin(values, ",");
}

}  // namespace profconv
