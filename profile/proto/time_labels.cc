#include "profile/proto/time_labels.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "profile/builder.h"
#include "profile/threads.h"

namespace profconv {
namespace {

// The place of the time among labels. Two times, text or another unit make it an ordinary label.
std::optional<size_t> FindTime(const StringTable& strings, absl::Span<const Label> labels) {
  std::optional<size_t> found;
  for (size_t i = 0; i < labels.size(); ++i) {
    const Label& label = labels[i];
    if (strings[label.key] != kTimeLabel) continue;
    const bool in_nanos = label.num_unit == 0 || strings[label.num_unit] == kTimeUnit;
    if (found || label.str != 0 || !in_nanos) return std::nullopt;
    found = i;
  }
  return found;
}

bool HasTimeLabels(const Profile& profile) {
  for (LabelSetId id = 0; id < profile.samples.label_set_count(); ++id) {
    if (FindTime(profile.strings, profile.samples.label_set(id))) return true;
  }
  return false;
}

}  // namespace

void LiftTimeLabels(Profile& profile) {
  if (!HasTimeLabels(profile)) return;
  const SampleTable old = std::exchange(profile.samples, {});
  profile.samples.Widen(old.width());
  ProfileBuilder builder(profile);
  absl::flat_hash_map<LabelSetId, ThreadId> threads;
  std::vector<Label> labels;
  std::vector<TypedValue> values;
  for (size_t i = 0; i < old.size(); ++i) {
    labels.assign(old.labels(i).begin(), old.labels(i).end());
    const std::optional<size_t> time = FindTime(profile.strings, labels);
    if (time) labels.erase(labels.begin() + *time);
    const LabelSetId label_set = builder.AddLabelSet(labels);
    const size_t sample = builder.FindOrAddSample(old.stack(i), label_set);
    values.clear();
    old.ForEachValue(i, [&](size_t type, int64_t value) {
      builder.AddValue(sample, type, value);
      values.push_back({static_cast<uint32_t>(type), value});
    });
    if (!time) continue;
    const auto [thread, is_new] = threads.try_emplace(label_set);
    if (is_new)
      thread->second = profile.timeline.AddThread(ThreadOfLabels(profile.strings, labels));
    profile.timeline.Add(old.labels(i)[*time].num, sample, thread->second, values);
  }
  profile.timeline.Sort();
}

Untimed UntimedPart(const Profile& profile) {
  const SampleTable& samples = profile.samples;
  Untimed untimed;
  ValueTable& rest = untimed.values;
  rest.Widen(samples.width());
  for (size_t sample = 0; sample < samples.size(); ++sample) rest.AddRow();
  std::vector<bool> has_event(samples.size());
  for (const Timeline::Event& event : profile.timeline.events()) {
    has_event[event.sample] = true;
    profile.timeline.ForEachValue(event, [&](size_t type, int64_t value) {
      int64_t& sum = rest.At(event.sample, type);
      sum = SaturatingAdd(sum, value);
    });
  }
  std::vector<size_t> types;
  for (size_t sample = 0; sample < samples.size(); ++sample) {
    types.clear();
    const auto note_type = [&](size_t type, int64_t /*value*/) { types.push_back(type); };
    samples.ForEachValue(sample, note_type);
    rest.ForEach(sample, note_type);
    std::sort(types.begin(), types.end());
    types.erase(std::unique(types.begin(), types.end()), types.end());
    bool has_more = !has_event[sample];
    for (const size_t type : types) {
      int64_t& value = rest.At(sample, type);
      if (__builtin_sub_overflow(samples.value(sample, type), value, &value)) value = 0;
      has_more = has_more || value != 0;
    }
    if (has_more) untimed.samples.push_back(sample);
  }
  return untimed;
}

}  // namespace profconv
