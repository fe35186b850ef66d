#include "profile/rebuild.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "profile/units.h"

namespace profconv {
namespace {

constexpr uint32_t kNotCopied = UINT32_MAX;

// Sets that differ only in order must be one set. The values of one key keep their order.
void SortByKey(const StringTable& strings, std::vector<Label>& labels) {
  const auto by_key = [&](const Label& a, const Label& b) {
    return a.key != b.key && strings[a.key] < strings[b.key];
  };
  if (!std::is_sorted(labels.begin(), labels.end(), by_key)) {
    std::stable_sort(labels.begin(), labels.end(), by_key);
  }
}

// Whether the only samples without values are those that a SampleCopier would leave.
bool HasOnlyIdleZeros(const SampleTable& samples) {
  std::vector<bool> is_used(samples.label_set_count());
  bool is_past_values = false;
  for (size_t sample = 0; sample < samples.size(); ++sample) {
    const LabelSetId labels = samples.label_set_of(sample);
    if (HasValues(samples, sample)) {
      if (is_past_values) return false;
    } else {
      if (is_used[labels] || !samples.stack(sample).empty() || is_used.size() == 1) return false;
      is_past_values = true;
    }
    is_used[labels] = true;
  }
  return true;
}

void AddTo(int64_t& sum, int64_t value) { sum = SaturatingAdd(sum, value); }

}  // namespace

SampleCopier::SampleCopier(const Profile& source, ProfileBuilder& target, SampleEdits edits)
    : source_(source),
      target_(target),
      edits_(std::move(edits)),
      functions_(source.functions.size(), kNotCopied),
      locations_(source.locations.size(), kNotCopied),
      label_sets_(source.samples.label_set_count(), kNotCopied),
      samples_(source.samples.size(), kNotCopied),
      is_idle_set_(source.samples.label_set_count()) {}

void SampleCopier::Add(size_t sample, absl::Span<const LocationId> stack) {
  if (!HasValues(source_.samples, sample)) return AddIdle(sample);
  stack_.resize(stack.size());
  for (size_t i = 0; i < stack.size(); ++i) {
    LocationId& copy = locations_[stack[i]];
    if (copy == kNotCopied) copy = CopyLocation(stack[i]);
    stack_[i] = copy;
  }
  const LabelSetId labels = source_.samples.label_set_of(sample);
  if (label_sets_[labels] == kNotCopied) label_sets_[labels] = CopyLabels(labels);
  samples_[sample] = target_.FindOrAddSample(stack_, label_sets_[labels]);
  source_.samples.ForEachValue(sample, [&](size_t type, int64_t value) {
    const TypedValue converted = Convert(type, value);
    target_.AddValue(samples_[sample], converted.type, converted.value);
  });
}

void SampleCopier::AddIdle(size_t sample) {
  const LabelSetId labels = source_.samples.label_set_of(sample);
  if (!is_idle_set_[labels]) idle_sets_.push_back(labels);
  is_idle_set_[labels] = true;
}

void SampleCopier::Finish() {
  CopyIdleSamples();
  CopyEvents();
}

void SampleCopier::CopyAll() {
  for (size_t i = 0; i < source_.samples.size(); ++i) Add(i, source_.samples.stack(i));
  Finish();
}

void SampleCopier::CopyIdleSamples() {
  if (idle_sets_.empty()) return;
  const absl::flat_hash_set<LabelSetId> busy(label_sets_.begin(), label_sets_.end());
  bool has_unlabelled = false;
  for (const LabelSetId id : idle_sets_) {
    const LabelSetId copy = CopyLabels(id);
    if (busy.contains(copy)) continue;
    has_unlabelled |= copy == kNoLabels;
    if (copy != kNoLabels) target_.FindOrAddSample({}, copy);
  }
  // The samples without labels are a group only beside others.
  if (has_unlabelled && target_.profile().samples.label_set_count() > 1) {
    target_.FindOrAddSample({}, kNoLabels);
  }
}

void SampleCopier::CopyEvents() {
  const Timeline& source = source_.timeline;
  Timeline& target = target_.profile().timeline;
  std::vector<ThreadId> threads(source.threads().size(), kNotCopied);
  std::vector<TypedValue> values;
  for (const Timeline::Event& event : source.events()) {
    if (samples_[event.sample] == kNotCopied) continue;
    ThreadId& copy = threads[source.thread(event)];
    if (copy == kNotCopied) {
      Thread thread = source.threads()[source.thread(event)];
      if (edits_.thread) edits_.thread(thread);
      copy = target.AddThread(thread);
    }
    values.clear();
    source.ForEachValue(
        event, [&](size_t type, int64_t value) { values.push_back(Convert(type, value)); });
    target.Add(event.time, samples_[event.sample], copy, values);
  }
}

TypedValue SampleCopier::Convert(size_t type, int64_t value) const {
  const TargetColumn column = edits_.columns.empty() ? TargetColumn{type, 1} : edits_.columns[type];
  return {static_cast<uint32_t>(column.index), SaturatingMultiply(value, column.factor)};
}

LocationId SampleCopier::CopyLocation(LocationId id) {
  lines_.clear();
  for (const Line& line : source_.locations.lines(id)) {
    FunctionId& copy = functions_[line.function];
    if (copy == kNotCopied) copy = target_.AddFunction(source_.functions[line.function]);
    lines_.push_back({copy, line.line, line.column});
  }
  return target_.AddLocation(source_.locations[id], lines_);
}

LabelSetId SampleCopier::CopyLabels(LabelSetId id) {
  const absl::Span<const Label> labels = source_.samples.label_set(id);
  labels_.assign(labels.begin(), labels.end());
  if (edits_.labels) edits_.labels(labels_);
  SortByKey(target_.profile().strings, labels_);
  return target_.AddLabelSet(labels_);
}

void SetLabel(StringId key, StringId value, std::vector<Label>& labels) {
  labels.erase(std::remove_if(labels.begin(), labels.end(),
                              [&](const Label& label) { return label.key == key; }),
               labels.end());
  labels.push_back({key, value});
}

void MoveStrings(Profile& profile, StringTable& table) {
  std::vector<StringId> moved(profile.strings.size(), kNotCopied);
  const auto move_one = [&](StringId& id) {
    if (moved[id] == kNotCopied) moved[id] = table.Intern(profile.strings[id]);
    id = moved[id];
  };
  const auto move = [&](auto&... ids) { (move_one(ids), ...); };
  // Those that every sample repeats come first, since small numbers take fewer bytes.
  profile.samples.ForEachLabel([&](Label& label) { move(label.key, label.num_unit, label.str); });
  for (ValueType& type : profile.sample_types) move(type.type, type.unit);
  for (Mapping& mapping : profile.mappings) move(mapping.file, mapping.build_id);
  for (Function& f : profile.functions) move(f.name, f.system_name, f.file);
  for (StringId& comment : profile.comments) move(comment);
  move(profile.period_type.type, profile.period_type.unit, profile.default_sample_type);
  move(profile.drop_frames, profile.keep_frames, profile.doc_url);
}

void DropUnusedStrings(Profile& profile) {
  StringTable used;
  MoveStrings(profile, used);
  profile.strings = std::move(used);
}

Profile TakeSamples(Profile& profile) {
  Profile taken;
  std::swap(taken.samples, profile.samples);
  std::swap(taken.timeline, profile.timeline);
  std::swap(taken.locations, profile.locations);
  std::swap(taken.functions, profile.functions);
  profile.samples.Widen(taken.samples.width());
  return taken;
}

void DropZeroSamples(Profile& profile) {
  if (HasOnlyIdleZeros(profile.samples)) return;
  const Profile old = TakeSamples(profile);
  ProfileBuilder builder(profile);
  SampleCopier(old, builder).CopyAll();
}

bool HasValues(const SampleTable& samples, size_t sample) {
  bool has_values = false;
  samples.ForEachValue(sample, [&](size_t, int64_t) { has_values = true; });
  return has_values;
}

bool HasValues(const SampleTable& samples) {
  for (size_t sample = 0; sample < samples.size(); ++sample) {
    if (HasValues(samples, sample)) return true;
  }
  return false;
}

void ChangeValues(Profile& profile, absl::FunctionRef<int64_t(const ValuePart&)> change) {
  SampleTable& samples = profile.samples;
  const Timeline old = std::exchange(profile.timeline, {});
  for (const Timeline::Event& event : old.events()) {
    old.ForEachValue(event, [&](size_t type, int64_t value) {
      AddTo(samples.mutable_value(event.sample, type), SaturatingMultiply(value, -1));
    });
  }
  for (size_t sample = 0; sample < samples.size(); ++sample) {
    samples.ForEachValue(sample, [&](size_t type, int64_t value) {
      samples.mutable_value(sample, type) = change({sample, nullptr, type, value});
    });
  }
  // Threads are distinct, so each gets the id that it had.
  for (const Thread& thread : old.threads()) profile.timeline.AddThread(thread);
  std::vector<TypedValue> values;
  for (const Timeline::Event& event : old.events()) {
    values.clear();
    old.ForEachValue(event, [&](size_t type, int64_t value) {
      values.push_back({static_cast<uint32_t>(type), change({event.sample, &event, type, value})});
      AddTo(samples.mutable_value(event.sample, type), values.back().value);
    });
    profile.timeline.Add(event.time, event.sample, old.thread(event), values);
  }
}

}  // namespace profconv
