#include "profile/filter.h"

#include <algorithm>
#include <optional>
#include <set>

#include "base/status.h"
#include "profile/filter/filter_frames.h"
#include "profile/filter/filter_labels.h"
#include "profile/filter/filter_step.h"
#include "profile/filter/pruner.h"
#include "profile/rebuild.h"
#include "profile/sample_types.h"

namespace profconv {
namespace {

struct Steps {
  FrameSteps frames;
  std::vector<FilterStep<LabelQuery>> label_queries;
  std::vector<FilterStep<Pattern>> label_keys;
};

absl::StatusOr<Steps> Compile(const FilterOptions& options) {
  Steps steps;
  ASSIGN_OR_RETURN(steps.frames, FrameSteps::Compile(options));
  RETURN_IF_ERROR(CompileSteps("tagfocus", options.tag_focus, true, steps.label_queries));
  RETURN_IF_ERROR(CompileSteps("tagignore", options.tag_ignore, false, steps.label_queries));
  RETURN_IF_ERROR(CompileSteps("tagshow", options.tag_show, true, steps.label_keys));
  RETURN_IF_ERROR(CompileSteps("taghide", options.tag_hide, false, steps.label_keys));
  for (const auto& [key, value] : options.labels) {
    // profile.proto cannot tell empty text from the number 0.
    if (key.empty() || value.empty()) {
      return BadInput(absl::StrCat("--label=", key, "=", value), "expected a key and a value");
    }
  }
  return steps;
}

absl::Status SelectSampleTypes(const std::vector<FilterOptions::SampleType>& wanted,
                               Profile& profile) {
  if (wanted.empty()) return absl::OkStatus();
  std::vector<size_t> columns;
  std::vector<ValueType> types;
  for (const auto& [name, new_name] : wanted) {
    ASSIGN_OR_RETURN(columns.emplace_back(), ChooseSampleType(profile, name));
    ValueType type = profile.sample_types[columns.back()];
    if (!new_name.empty()) type.type = profile.strings.Intern(new_name);
    const auto has_its_name = [&](const ValueType& other) { return other.type == type.type; };
    if (std::any_of(types.begin(), types.end(), has_its_name)) {
      return absl::InvalidArgumentError(absl::StrCat("two sample types would be named \"",
                                                     profile.strings[type.type], "\"; rename one"));
    }
    types.push_back(type);
  }
  const auto new_name_of = [&](std::optional<size_t> column) -> std::optional<StringId> {
    const auto kept = std::find(columns.begin(), columns.end(), column);
    return kept == columns.end() ? std::nullopt : std::optional(types[kept - columns.begin()].type);
  };
  StringId& period_name = profile.period_type.type;
  period_name =
      new_name_of(profile.FindSampleType(profile.strings[period_name])).value_or(period_name);
  profile.default_sample_type = new_name_of(profile.DefaultSampleType()).value_or(0);
  profile.sample_types = types;
  profile.samples.SelectColumns(columns);
  return absl::OkStatus();
}

// For each set of labels, whether its samples stay.
std::vector<bool> SelectLabelSets(const Steps& steps, const Profile& profile,
                                  Diagnostics& diagnostics) {
  const SampleTable& samples = profile.samples;
  std::vector<bool> kept(samples.label_set_count(), true);
  for (const FilterStep<LabelQuery>& step : steps.label_queries) {
    bool has_matched = false;
    for (LabelSetId id = 0; id < kept.size(); ++id) {
      const bool matches = step.test.Matches(profile.strings, samples.label_set(id));
      has_matched |= matches;
      if (matches != step.keeps_matches) kept[id] = false;
    }
    if (!has_matched) step.ReportNoMatch("sample", diagnostics);
  }
  return kept;
}

std::set<StringId> KeysToDrop(const FilterOptions& options, const Steps& steps, Profile& profile,
                              Diagnostics& diagnostics) {
  std::set<StringId> keys;
  profile.samples.ForEachLabel([&](const Label& label) { keys.insert(label.key); });
  std::set<StringId> dropped;
  for (const FilterStep<Pattern>& step : steps.label_keys) {
    bool has_matched = false;
    for (const StringId key : keys) {
      const bool matches = step.test.MatchesPart(profile.strings[key]);
      has_matched |= matches;
      if (matches != step.keeps_matches) dropped.insert(key);
    }
    if (!has_matched) step.ReportNoMatch("label", diagnostics);
  }
  for (const std::string& name : options.drop_labels) {
    const StringId key = *dropped.insert(profile.strings.Intern(name)).first;
    if (keys.count(key) != 0) continue;
    diagnostics.Note(Printable(absl::StrCat("--drop-label=", name, " matches no label")));
  }
  return dropped;
}

SampleCopier::LabelEditor MakeLabelEditor(const FilterOptions& options, const Steps& steps,
                                          Profile& profile, Diagnostics& diagnostics) {
  const std::set<StringId> dropped = KeysToDrop(options, steps, profile, diagnostics);
  std::vector<Label> added;
  for (const auto& [key, value] : options.labels) {
    added.push_back({profile.strings.Intern(key), profile.strings.Intern(value)});
  }
  return [dropped, added](std::vector<Label>& labels) {
    const auto is_dropped = [&](const Label& label) { return dropped.count(label.key) != 0; };
    labels.erase(std::remove_if(labels.begin(), labels.end(), is_dropped), labels.end());
    for (const Label& label : added) SetLabel(label.key, label.str, labels);
  };
}

// Steps must see the stacks that viewers show, or hiding malloc would bring its callees to light.
// Takes the dropped frames out of the locations, and gives how many to skip at each stack's leaf.
std::vector<uint32_t> ApplyDropFrames(Profile& profile, Diagnostics& diagnostics) {
  const Pruner pruner(profile, diagnostics);
  std::vector<uint32_t> skipped(profile.samples.size());
  for (size_t sample = 0; sample < skipped.size(); ++sample) {
    skipped[sample] = profile.samples.stack(sample).size() - pruner.stack(sample).size();
  }
  for (LocationId id = 0; id < profile.locations.size(); ++id) {
    KeepLines(id, pruner.lines(id), profile.locations);
  }
  return skipped;
}

}  // namespace

absl::Status CheckFilterOptions(const FilterOptions& options) { return Compile(options).status(); }

absl::Status FilterProfile(Profile& profile, Diagnostics& diagnostics,
                           const FilterOptions& options) {
  ASSIGN_OR_RETURN(const Steps steps, Compile(options));
  RETURN_IF_ERROR(SelectSampleTypes(options.sample_types, profile));
  const std::vector<uint32_t> skipped = steps.frames.empty()
                                            ? std::vector<uint32_t>(profile.samples.size())
                                            : ApplyDropFrames(profile, diagnostics);
  const FrameFilter frames(steps.frames, profile, diagnostics);
  const std::vector<bool> is_kept_set = SelectLabelSets(steps, profile, diagnostics);
  const auto copy = [&](const Profile& old, SampleCopier& copier) {
    std::vector<LocationId> stack;
    for (size_t sample = 0; sample < old.samples.size(); ++sample) {
      const LabelSetId labels = old.samples.label_set_of(sample);
      if (!is_kept_set[labels]) continue;
      const absl::Span<const LocationId> whole = old.samples.stack(sample);
      stack.assign(whole.begin() + skipped[sample], whole.end());
      if (frames.Apply(stack)) copier.Add(stack, labels, old.samples.values(sample));
    }
  };
  Rebuild(profile, MakeLabelEditor(options, steps, profile, diagnostics), copy);
  DropZeroSamples(profile);
  DropUnusedStrings(profile);
  return absl::OkStatus();
}

}  // namespace profconv
