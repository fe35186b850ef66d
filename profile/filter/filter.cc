#include "profile/filter.h"

#include <algorithm>
#include <optional>

#include "base/status.h"
#include "profile/builder.h"
#include "profile/filter/filter_frames.h"
#include "profile/filter/filter_labels.h"
#include "profile/filter/filter_step.h"
#include "profile/filter/names/anonymize.h"
#include "profile/filter/names/own_code.h"
#include "profile/filter/names/rename.h"
#include "profile/filter/pruner.h"
#include "profile/filter/times.h"
#include "profile/rebuild.h"
#include "profile/sample_types.h"

namespace profconv {
namespace {

struct Steps {
  std::vector<Renaming> renamings;
  FrameSteps frames;
  LabelSteps labels;
};

absl::StatusOr<Steps> Compile(const FilterOptions& options) {
  Steps steps;
  for (const auto& [expression, replacement] : options.rename) {
    if (expression.empty()) continue;
    absl::StatusOr<Renaming> renaming = Renaming::Compile(expression, replacement);
    if (!renaming.ok()) {
      return BadInput(NameStep("rename", expression), "expected ", renaming.status().message());
    }
    steps.renamings.push_back(*std::move(renaming));
  }
  ASSIGN_OR_RETURN(steps.frames, FrameSteps::Compile(options));
  ASSIGN_OR_RETURN(steps.labels, LabelSteps::Compile(options));
  return steps;
}

// The types to keep: where each is now, and what it will be.
struct TypeChoice {
  std::vector<size_t> columns;
  std::vector<ValueType> types;
};

absl::StatusOr<TypeChoice> ChooseTypes(const std::vector<FilterOptions::SampleType>& wanted,
                                       Profile& profile) {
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
  return TypeChoice{std::move(columns), std::move(types)};
}

void KeepTypes(const TypeChoice& choice, Profile& profile) {
  const std::vector<size_t>& columns = choice.columns;
  const std::vector<ValueType>& types = choice.types;
  const auto new_name_of = [&](std::optional<size_t> column) -> std::optional<StringId> {
    const auto kept = std::find(columns.begin(), columns.end(), column);
    return kept == columns.end() ? std::nullopt : std::optional(types[kept - columns.begin()].type);
  };
  StringId& period_name = profile.period_type.type;
  period_name =
      new_name_of(profile.FindSampleType(profile.strings[period_name])).value_or(period_name);
  profile.default_sample_type = new_name_of(profile.DefaultSampleType()).value_or(0);
  profile.SelectSampleTypes(columns);
  profile.sample_types = types;
}

// A stack without any of the user's frames stays whole.
void KeepOwnCode(const std::vector<bool>& is_own, std::vector<LocationId>& stack) {
  const auto is_foreign = [&](LocationId id) { return !is_own[id]; };
  if (std::all_of(stack.begin(), stack.end(), is_foreign)) return;
  stack.erase(std::remove_if(stack.begin(), stack.end(), is_foreign), stack.end());
}

void FilterSamples(const FilterOptions& options, const Steps& steps, Profile& profile,
                   Diagnostics& diagnostics) {
  const FrameFilter frames(steps.frames, profile, diagnostics);
  const std::vector<bool> is_own = options.own_code ? KeepOwnFrames(profile) : std::vector<bool>();
  const std::vector<bool> is_kept_set = steps.labels.Select(profile, diagnostics);
  SampleEdits edits = steps.labels.Edit(profile, diagnostics);
  const Profile old = TakeSamples(profile);
  ProfileBuilder builder(profile);
  SampleCopier copier(old, builder, std::move(edits));
  std::vector<LocationId> stack;
  for (size_t sample = 0; sample < old.samples.size(); ++sample) {
    if (!is_kept_set[old.samples.label_set_of(sample)]) continue;
    stack.assign(old.samples.stack(sample).begin(), old.samples.stack(sample).end());
    if (!frames.Apply(stack)) {
      copier.AddIdle(sample);
      continue;
    }
    if (options.own_code) KeepOwnCode(is_own, stack);
    copier.Add(sample, stack);
  }
  copier.Finish();
}

}  // namespace

bool FilterOptions::has_steps() const {
  for (const std::vector<std::string>* list :
       {&focus, &ignore, &hide, &show, &show_from, &prune_from, &tag_focus, &tag_ignore, &tag_show,
        &tag_hide, &drop_labels}) {
    if (!list->empty()) return true;
  }
  return !labels.empty() || !sample_types.empty() || !time.is_everything() || tidy_names ||
         !rename.empty() || own_code || anonymize;
}

bool FilterOptions::needs_times() const {
  const absl::StatusOr<LabelSteps> steps = LabelSteps::Compile(*this);
  return !time.is_everything() || (steps.ok() && steps->looks_at_time());
}

absl::Status CheckFilterOptions(const FilterOptions& options) { return Compile(options).status(); }

absl::Status FilterProfile(Profile& profile, Diagnostics& diagnostics,
                           const FilterOptions& options) {
  ASSIGN_OR_RETURN(const Steps steps, Compile(options));
  ASSIGN_OR_RETURN(const TypeChoice types, ChooseTypes(options.sample_types, profile));
  if (!options.time.is_everything()) {
    RETURN_IF_ERROR(CheckHasTimes(profile));
    if (!profile.timeline.empty()) CutToSpan(options.time, profile, diagnostics);
  }
  const int64_t first_time = profile.timeline.empty() ? INT64_MAX : FirstSampleTime(profile);
  if (!types.columns.empty()) KeepTypes(types, profile);
  // Steps must see the stacks that viewers show, or hiding malloc would bring its callees to light.
  if (!steps.frames.empty() || !steps.renamings.empty() || options.own_code) {
    ApplyDropFrames(profile, diagnostics);
  }
  if (options.tidy_names) TidyNames(profile);
  for (const Renaming& renaming : steps.renamings) renaming.Apply(profile, diagnostics);
  FilterSamples(options, steps, profile, diagnostics);
  DropZeroSamples(profile);
  if (options.anonymize) Anonymize(profile);
  SetFirstSampleTime(first_time, profile);
  DropUnusedStrings(profile);
  return absl::OkStatus();
}

}  // namespace profconv
