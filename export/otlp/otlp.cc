#include "export/otlp/otlp.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <numeric>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "base/json/numbers.h"
#include "base/status.h"
#include "export/otlp/dictionary.h"
#include "profile/builder.h"
#include "profile/proto/time_labels.h"
#include "profile/sample_types.h"

namespace profconv {
namespace otlp {
namespace {

class DataWriter {
 public:
  DataWriter(const Profile& profile, std::vector<size_t> types, absl::string_view title)
      : profile_(profile),
        timeline_(profile.timeline),
        types_(std::move(types)),
        title_(title),
        untimed_(UntimedPart(profile)),
        dictionary_(profile) {
    GroupEvents();
    for (const size_t sample : untimed_.samples)
      groups_.push_back({sample, AttributesOf(sample, kUnknownThread)});
    // Times count from 1970 here. Those of another clock are moved to the profile's start.
    constexpr int64_t kYear2001 = 1'000'000'000'000'000'000;
    start_ = profile.time_nanos;
    duration_ = std::max<int64_t>(0, profile.duration_nanos);
    if (timeline_.empty()) return;
    const int64_t first = timeline_.events().front().time;
    if (first >= kYear2001 || start_ <= 0)
      start_ = std::max<int64_t>(0, start_ > 0 ? std::min(start_, first) : first);
    if (first < start_) shift_ = json::Elapsed(first, start_);
    duration_ = std::max(
        duration_,
        SaturatingAdd(json::Elapsed(start_, SaturatingAdd(timeline_.events().back().time, shift_)),
                      1));
  }

  void Write(Encoder& out) const {
    out.Messages(
        field::Data::kResourceProfiles, 1,
        [&](size_t /*index*/) {
          out.Message(field::ResourceProfiles::kResource, [&] {
            WritePair(field::Resource::kAttributes, "service.name", title_, out);
          });
          out.Messages(
              field::ResourceProfiles::kScopeProfiles, 1,
              [&](size_t /*index*/) { WriteScope(out); }, Encoder::kLarge);
        },
        Encoder::kLarge);
    out.Message(field::Data::kDictionary, [&] { dictionary_.Write(out); }, Encoder::kLarge);
  }

 private:
  // The events of one sample on one thread, or if there are none what the sample has beyond events.
  struct Group {
    size_t sample;
    const std::vector<uint32_t>* attributes;
    absl::Span<const uint32_t> events = {};
  };

  const std::vector<uint32_t>* AttributesOf(size_t sample, ThreadId thread) {
    const auto [entry, is_new] =
        attributes_.try_emplace({profile_.samples.label_set_of(sample), thread});
    if (is_new)
      entry->second =
          dictionary_.AddLabels(profile_.samples.labels(sample), timeline_.threads()[thread]);
    return &entry->second;
  }

  void GroupEvents() {
    const auto key = [&](uint32_t i) {
      return std::pair(timeline_.events()[i].sample, timeline_.thread(timeline_.events()[i]));
    };
    order_.resize(timeline_.events().size());
    std::iota(order_.begin(), order_.end(), 0);
    std::stable_sort(order_.begin(), order_.end(),
                     [&](uint32_t a, uint32_t b) { return key(a) < key(b); });
    for (size_t begin = 0, end = 0; begin < order_.size(); begin = end) {
      while (end < order_.size() && key(order_[end]) == key(order_[begin])) ++end;
      const auto [sample, thread] = key(order_[begin]);
      groups_.push_back({sample, AttributesOf(sample, thread), {&order_[begin], end - begin}});
    }
  }

  static void WritePair(Name name, absl::string_view key, absl::string_view text, Encoder& out) {
    out.Messages(name, text.empty() ? 0 : 1, [&](size_t /*index*/) {
      out.Text(field::KeyValue::kKey, key);
      out.Message(field::KeyValue::kValue, [&] { out.Text(field::Value::kStringValue, text); });
    });
  }

  static void WriteType(Name name, const ValueType& type, Encoder& out) {
    out.Message(name, [&] {
      out.Index(field::ValueType::kTypeStrindex, type.type);
      out.Index(field::ValueType::kUnitStrindex, type.unit);
    });
  }

  void WriteScope(Encoder& out) const {
    out.Message(field::ScopeProfiles::kScope, [&] {
      out.Text(field::Scope::kName, "profconv");
      if (types_.size() > 1)
        WritePair(field::Scope::kAttributes, kDefaultTypeKey,
                  profile_.strings[profile_.sample_types[profile_.DefaultSampleType()].type], out);
    });
    out.Messages(
        field::ScopeProfiles::kProfiles, types_.size(),
        [&](size_t i) { WriteProfile(types_[i], out); }, Encoder::kLarge);
  }

  void Collect(const Group& group, size_t type, std::vector<int64_t>& values,
               std::vector<int64_t>& times) const {
    values.clear();
    times.clear();
    if (group.events.empty() && untimed_.values.Get(group.sample, type) != 0)
      values.push_back(untimed_.values.Get(group.sample, type));
    for (const uint32_t index : group.events) {
      const Timeline::Event& event = timeline_.events()[index];
      if (timeline_.value(event, type) == 0) continue;
      values.push_back(timeline_.value(event, type));
      times.push_back(SaturatingAdd(event.time, shift_));
    }
  }

  void WriteProfile(size_t type, Encoder& out) const {
    using P = field::Profile;
    std::vector<int64_t> values;
    std::vector<int64_t> times;
    std::vector<const Group*> groups;
    for (const Group& group : groups_) {
      Collect(group, type, values, times);
      if (!values.empty()) groups.push_back(&group);
    }
    WriteType(P::kSampleType, profile_.sample_types[type], out);
    out.Messages(P::kSamples, groups.size(), [&](size_t i) {
      Collect(*groups[i], type, values, times);
      out.Index(field::Sample::kStackIndex, dictionary_.StackOf(groups[i]->sample));
      out.Indices(field::Sample::kAttributeIndices, *groups[i]->attributes);
      out.Numbers(field::Sample::kValues, values);
      out.Times(field::Sample::kTimestampsUnixNano, times);
    });
    out.Time(P::kTimeUnixNano, std::max<int64_t>(0, start_));
    out.Unsigned(P::kDurationNano, duration_);
    // Pyroscope refuses a profile without a period.
    const bool has_period = profile_.period > 0 && profile_.period_type.type != 0;
    WriteType(P::kPeriodType, has_period ? profile_.period_type : profile_.sample_types[type], out);
    out.Signed(P::kPeriod, has_period ? profile_.period : 1);
    out.Indices(P::kAttributeIndices, dictionary_.profile_attributes());
  }

  const Profile& profile_;
  const Timeline& timeline_;
  const std::vector<size_t> types_;
  const absl::string_view title_;
  const Untimed untimed_;
  DictionaryWriter dictionary_;
  std::map<std::pair<LabelSetId, ThreadId>, std::vector<uint32_t>> attributes_;
  std::vector<uint32_t> order_;  // Of the timeline's events.
  std::vector<Group> groups_;
  int64_t start_ = 0;
  int64_t duration_ = 0;
  int64_t shift_ = 0;
};

bool RepeatsAKey(const Profile& profile) {
  for (LabelSetId set = 0; set < profile.samples.label_set_count(); ++set) {
    absl::flat_hash_set<StringId> keys;
    for (const Label& label : profile.samples.label_set(set)) {
      if (!keys.insert(label.key).second) return true;
    }
  }
  return false;
}

absl::Status Write(decltype(EncodeJson)& encode, const Profile& profile, Sink& sink,
                   Diagnostics& diagnostics, const ExportOptions& options) {
  ASSIGN_OR_RETURN(const size_t chosen, ChooseSampleType(profile, options.sample_type));
  std::vector<size_t> types(options.sample_type.empty() ? profile.sample_types.size() : 1);
  std::iota(types.begin(), types.end(), options.sample_type.empty() ? 0 : chosen);
  if (RepeatsAKey(profile))
    diagnostics.Note(
        "an OpenTelemetry sample has one attribute of each key: kept the first of a label's "
        "values");
  const DataWriter writer(profile, std::move(types), options.title);
  return encode([&](Encoder& out) { writer.Write(out); }, sink);
}

}  // namespace
}  // namespace otlp

absl::Status WriteOtlp(const Profile& profile, Sink& sink, Diagnostics& diagnostics,
                       const ExportOptions& options) {
  return otlp::Write(otlp::EncodeBinary, profile, sink, diagnostics, options);
}

absl::Status WriteOtlpJson(const Profile& profile, Sink& sink, Diagnostics& diagnostics,
                           const ExportOptions& options) {
  return otlp::Write(otlp::EncodeJson, profile, sink, diagnostics, options);
}

}  // namespace profconv
