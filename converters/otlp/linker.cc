#include "converters/otlp/linker.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "converters/otlp/schema.h"
#include "profile/mapping_traits.h"
#include "profile/threads.h"

namespace profconv::otlp {
namespace {

bool HoldsArguments(absl::string_view key) {
  return key == "process.command_line" || key == "process.command_args" ||
         absl::StartsWith(key, "process.environment_variable.");
}

}  // namespace

// Entry 0 stands for none, whether or not the table has it.
template <typename Item>
const Item& Linker::Get(const std::vector<Item>& table, Index index, absl::string_view what) {
  static const Item& none = *new Item();
  if (index < table.size()) return table[index];
  if (index != 0)
    status_.Update(absl::InvalidArgumentError(
        absl::StrCat("refers to ", what, " ", index, " in a table of ", table.size())));
  return none;
}

const std::string& Linker::Text(Index index) { return Get(tables_->strings, index, "string"); }

absl::string_view Linker::KeyOf(const Attribute& attribute) {
  return attribute.key.empty() ? Text(attribute.key_index) : attribute.key;
}

std::string Linker::TextOf(const Attribute& attribute) {
  return attribute.texts.empty() ? Text(attribute.text_index) : absl::StrJoin(attribute.texts, " ");
}

MappingId Linker::AddMapping(const Dictionary::Mapping& mapping) {
  Profile& profile = builder_.profile();
  StringId build_id = 0;
  for (const Index index : mapping.attributes) {
    const Attribute& attribute = Get(tables_->attributes, index, "attribute");
    if (KeyOf(attribute) == kBuildIdKey)
      build_id = profile.strings.Intern(absl::AsciiStrToLower(TextOf(attribute)));
  }
  const StringId file = profile.strings.Intern(Text(mapping.file));
  if (file == 0 && build_id == 0 && mapping.limit == 0) return kNoMapping;
  const auto [entry, is_new] = mappings_.try_emplace(
      {mapping.start, mapping.limit, mapping.offset, file, build_id}, profile.mappings.size());
  if (is_new)
    profile.mappings.push_back({RuntimeAddress(mapping.start), RuntimeAddress(mapping.limit),
                                FileOffset(mapping.offset), file, build_id});
  return entry->second;
}

void Linker::AddStacks() {
  std::vector<std::optional<MappingId>> mappings;
  for (const Dictionary::Mapping& mapping : tables_->mappings)
    mappings.emplace_back(AddMapping(mapping));
  std::vector<LocationId> locations;
  std::vector<NamedFrame> frames;
  for (const Dictionary::Location& location : tables_->locations) {
    frames.clear();
    for (const Dictionary::Line& line : location.lines) {
      const Dictionary::Function& function = Get(tables_->functions, line.function, "function");
      const std::string& symbol = Text(function.system_name);
      const std::string& name = Text(function.name).empty() ? symbol : Text(function.name);
      if (!name.empty())
        frames.push_back(
            {name, symbol, Text(function.file), line.line, line.column, function.start_line});
    }
    locations.push_back(
        builder_.AddFrames(frames, {Get(mappings, location.mapping, "mapping").value_or(kNoMapping),
                                    RuntimeAddress(location.address)}));
  }
  if (locations.empty()) locations.push_back(builder_.AddFrames({}));
  stacks_.clear();
  for (const std::vector<Index>& stack : tables_->stacks) {
    StackId& id = stacks_.emplace_back(kEmptyStack);
    for (auto index = stack.rbegin(); index != stack.rend(); ++index)
      id = builder_.AddStack(id, Get(locations, *index, "location"));
  }
}

uint32_t Linker::TypeOf(const Series::Type& type) {
  const std::string name = Text(type.name).empty() ? "samples" : Text(type.name);
  const std::string unit = Text(type.unit).empty() ? "count" : Text(type.unit);
  const auto [entry, is_new] = types_.try_emplace({name, unit});
  if (is_new) entry->second = builder_.AddSampleType(name, unit);
  return entry->second;
}

void Linker::Describe(const Series& series) {
  Profile& profile = builder_.profile();
  if (profile.period == 0 && series.period != 0) {
    profile.period = series.period;
    profile.period_type = {profile.strings.Intern(Text(series.period_type.name)),
                           profile.strings.Intern(Text(series.period_type.unit))};
  }
  if (series.time > 0) {
    if (profile.time_nanos == 0 || series.time < profile.time_nanos)
      profile.time_nanos = series.time;
    end_ = std::max(end_, SaturatingAdd(series.time, std::max<int64_t>(0, series.duration)));
  }
  profile.duration_nanos =
      std::max({profile.duration_nanos, series.duration, end_ - profile.time_nanos});
  for (const Index index : series.attributes) {
    const Attribute& attribute = Get(tables_->attributes, index, "attribute");
    const absl::string_view key = KeyOf(attribute);
    if (key == kDropFramesKey) profile.drop_frames = profile.strings.Intern(TextOf(attribute));
    if (key == kKeepFramesKey) profile.keep_frames = profile.strings.Intern(TextOf(attribute));
    if (key != kCommentKey) continue;
    for (const std::string& comment : attribute.texts) profile.AddComment(comment);
  }
}

// It replaces a label of the same key.
void Linker::AddLabel(const Attribute& attribute, std::vector<Label>& labels) {
  absl::string_view key = KeyOf(attribute);
  if (key.empty() || (HoldsArguments(key) && !options_.keep_arguments)) return;
  for (const Synonym& synonym : kSynonyms) {
    if (key == synonym.attribute) key = synonym.label;
  }
  StringTable& strings = builder_.profile().strings;
  const Label label = {strings.Intern(key), strings.Intern(TextOf(attribute)),
                       attribute.number.value_or(0), strings.Intern(Text(attribute.unit))};
  if (label.str == 0 && !attribute.number) return;
  const auto same = std::find_if(labels.begin(), labels.end(),
                                 [&](const Label& other) { return other.key == label.key; });
  (same == labels.end() ? labels.emplace_back() : *same) = label;
}

void Linker::AddSeries(const Series& series, const std::vector<Label>& shared) {
  struct Place {
    StackId stack;
    LabelSetId labels;
    ThreadId thread;
  };
  const uint32_t type = TypeOf(series.type);
  const StringTable& strings = builder_.profile().strings;
  std::vector<Place> places;
  std::vector<NamedLabel> named;
  for (const Series::Group& group : series.groups) {
    std::vector<Label> labels = shared;
    for (const Index index : group.attributes)
      AddLabel(Get(tables_->attributes, index, "attribute"), labels);
    named.clear();
    for (const Label& label : labels)
      named.push_back({strings[label.key], strings[label.str], label.num, strings[label.num_unit]});
    if (group.link != 0) {
      const Dictionary::Link& link = Get(tables_->links, group.link, "link");
      named.insert(named.end(), {{"trace_id", link.trace}, {"span_id", link.span}});
    }
    const Place& place = places.emplace_back(
        Place{Get(stacks_, group.stack, "stack"), builder_.AddLabels(named),
              series.events.empty() ? kUnknownThread
                                    : builder_.AddThread(ThreadOfLabels(strings, labels))});
    if (group.untimed != 0) builder_.Add(place.stack, place.labels, {{type, group.untimed}});
  }
  for (const Series::Event& event : series.events) {
    const Place& place = places[event.group];
    builder_.AddAt(event.time, place.thread, place.stack, place.labels, {{type, event.value}});
  }
}

absl::Status Linker::Add(const Message& message) {
  if (message.is_release_7)
    return absl::UnimplementedError(
        "has the layout of OpenTelemetry 1.7; profiles are read from release 1.8 on");
  if (!message.dictionary) {
    return absl::UnimplementedError(
        "has no dictionary: it is cut short, or holds OpenTelemetry traces, metrics or logs, or "
        "profiles of release 1.6 or before; profiles are read from release 1.8 on");
  }
  tables_ = &*message.dictionary;
  AddStacks();
  for (const Resource& resource : message.resources) {
    std::vector<Label> shared;
    for (const Attribute& attribute : resource.attributes) AddLabel(attribute, shared);
    for (const Attribute& attribute : resource.scope_attributes) {
      if (KeyOf(attribute) == kDefaultTypeKey) default_type_ = TextOf(attribute);
    }
    for (const Series& series : resource.series) {
      Describe(series);
      AddSeries(series, shared);
    }
  }
  return status_;
}

absl::StatusOr<Profile> Linker::Finish() && {
  if (types_.empty()) builder_.AddSampleType("samples", "count");
  ASSIGN_OR_RETURN(Profile profile, std::move(builder_).Finish());
  if (const std::optional<size_t> type = profile.FindSampleType(default_type_))
    profile.default_sample_type = profile.sample_types[*type].type;
  return profile;
}

}  // namespace profconv::otlp
