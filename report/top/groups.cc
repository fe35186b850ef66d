#include "report/top/groups.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/reason.h"
#include "profile/builder.h"
#include "profile/filter/reasons.h"
#include "profile/threads.h"
#include "profile/units.h"
#include "report/top.h"

namespace profconv {

absl::Status CheckLabelKeys(const Profile& profile, const std::vector<std::string>& keys) {
  if (keys.empty() || profile.samples.size() == 0) return absl::OkStatus();
  std::set<StringId> ids;
  for (LabelSetId set = 0; set < profile.samples.label_set_count(); ++set) {
    for (const Label& label : profile.samples.label_set(set)) ids.insert(label.key);
  }
  std::set<absl::string_view> known;
  for (const StringId id : ids) known.insert(profile.strings[id]);
  if (!profile.timeline.empty()) known.insert(kTimeLabel);
  for (const std::string& key : keys) {
    if (known.count(key) != 0) continue;
    return Because(key == kTimeLabel ? kNoTimes : kNoSuchLabel,
                   absl::InvalidArgumentError(absl::StrCat("the profile has no label \"", key, "\"",
                                                           known.empty() ? "" : ", only ",
                                                           absl::StrJoin(known, ", "))));
  }
  return absl::OkStatus();
}

SampleGroups::SampleGroups(const Profile& profile, const StackTable& stacks, size_t sample_type,
                           const std::vector<std::string>& keys)
    : profile_(profile),
      keys_(keys),
      is_by_time_(std::count(keys.begin(), keys.end(), kTimeLabel) != 0),
      labels_(profile),
      by_label_set_(profile.samples.label_set_count(), SIZE_MAX) {
  const auto add = [&](size_t sample, const Timeline::Event* event, int64_t value) {
    const size_t index = FindOrAdd(sample, event);
    if (value != 0) groups_[index].amounts.push_back({sample, value});
    groups_[index].totals.Add(value, stacks.IsBase(sample));
  };
  std::vector<int64_t> timed(is_by_time_ ? profile.samples.size() : 0);
  for (size_t i = 0; is_by_time_ && i < profile.timeline.events().size(); ++i) {
    const Timeline::Event& event = profile.timeline.events()[i];
    const int64_t value = profile.timeline.value(event, sample_type);
    if (value != 0) add(event.sample, &event, value);
    timed[event.sample] = SaturatingAdd(timed[event.sample], value);
  }
  for (size_t sample = 0; sample < profile.samples.size(); ++sample) {
    int64_t value = profile.samples.value(sample, sample_type);
    if (is_by_time_) value = SaturatingAdd(value, SaturatingMultiply(timed[sample], -1));
    if (value != 0 || !is_by_time_) add(sample, nullptr, value);
  }
  order_.resize(groups_.size());
  std::iota(order_.begin(), order_.end(), 0);
  std::stable_sort(order_.begin(), order_.end(), [&](size_t a, size_t b) {
    return Magnitude(groups_[a].totals.net) > Magnitude(groups_[b].totals.net);
  });
  ranks_.resize(order_.size());
  for (size_t rank = 0; rank < order_.size(); ++rank) ranks_[order_[rank]] = rank;
}

size_t SampleGroups::FindOrAdd(size_t sample, const Timeline::Event* event) {
  const LabelSetId set = profile_.samples.label_set_of(sample);
  if (is_by_time_ && event != nullptr) return FindOrAddByText(set, event);
  size_t& index = by_label_set_[set];
  if (index != SIZE_MAX) return index;
  std::vector<int64_t> ids;
  for (const Label& label : profile_.samples.label_set(set)) {
    if (std::count(keys_.begin(), keys_.end(), profile_.strings[label.key]) == 0) continue;
    ids.insert(ids.end(), {label.key, label.str, label.num, label.num_unit});
  }
  const auto [entry, is_new] = by_ids_.try_emplace(ids);
  if (is_new) entry->second = FindOrAddByText(set, nullptr);
  return index = entry->second;
}

size_t SampleGroups::FindOrAddByText(LabelSetId set, const Timeline::Event* event) {
  std::vector<std::string> values;
  values.reserve(keys_.size());
  for (const std::string& key : keys_) {
    values.push_back(event != nullptr && key == kTimeLabel ? absl::StrCat(event->time)
                                                           : labels_.Of(set, key));
  }
  const auto [entry, is_new] = by_values_.try_emplace(values, groups_.size());
  if (is_new) groups_.push_back({entry->first});
  return entry->second;
}

}  // namespace profconv
