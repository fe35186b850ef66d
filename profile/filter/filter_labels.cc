#include "profile/filter/filter_labels.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "base/text.h"
#include "profile/threads.h"

namespace profconv {
namespace {

// These two give whether anything matched.

bool SelectSets(const FilterStep<LabelQuery>& step, const Profile& profile,
                std::vector<bool>& kept) {
  LabelQuery::Memo memo;
  bool has_matched = false;
  for (LabelSetId id = 0; id < kept.size(); ++id) {
    const bool matches = step.test.Matches(profile.strings, profile.samples.label_set(id), memo);
    has_matched |= matches;
    if (matches != step.keeps_matches) kept[id] = false;
  }
  return has_matched;
}

bool SelectEvents(const FilterStep<LabelQuery>& step, Profile& profile) {
  const StringId key = profile.strings.Intern(kTimeLabel);
  const StringId unit = profile.strings.Intern("nanoseconds");
  LabelQuery::Memo memo;
  std::vector<Label> labels;
  bool has_matched = false;
  ChangeValues(profile, [&](const ValuePart& part) -> int64_t {
    const absl::Span<const Label> own = profile.samples.labels(part.sample);
    labels.assign(own.begin(), own.end());
    if (part.event != nullptr) labels.push_back({key, 0, part.event->time, unit});
    const bool matches = step.test.Matches(profile.strings, labels, memo);
    has_matched |= matches;
    return matches == step.keeps_matches ? part.value : 0;
  });
  return has_matched;
}

}  // namespace

absl::StatusOr<LabelSteps> LabelSteps::Compile(const FilterOptions& options) {
  LabelSteps steps;
  RETURN_IF_ERROR(CompileSteps("tag_focus", options.tag_focus, true, steps.queries_));
  RETURN_IF_ERROR(CompileSteps("tag_ignore", options.tag_ignore, false, steps.queries_));
  RETURN_IF_ERROR(CompileSteps("tag_show", options.tag_show, true, steps.keys_));
  RETURN_IF_ERROR(CompileSteps("tag_hide", options.tag_hide, false, steps.keys_));
  for (const auto& [key, value] : options.labels) {
    // profile.proto cannot tell empty text from the number 0.
    if (key.empty() || value.empty()) {
      return BadInput(NameStep("label", absl::StrCat(key, "=", value)),
                      "expected a key and a value");
    }
  }
  steps.dropped_keys_ = options.drop_labels;
  steps.added_ = options.labels;
  return steps;
}

bool LabelSteps::looks_at_time() const {
  return std::any_of(queries_.begin(), queries_.end(),
                     [](const FilterStep<LabelQuery>& step) { return step.test.looks_at_time(); });
}

std::vector<bool> LabelSteps::Select(Profile& profile, Diagnostics& diagnostics) const {
  std::vector<bool> kept(profile.samples.label_set_count(), true);
  for (const FilterStep<LabelQuery>& step : queries_) {
    const bool by_event = step.test.looks_at_time() && !profile.timeline.empty();
    const bool has_matched =
        by_event ? SelectEvents(step, profile) : SelectSets(step, profile, kept);
    if (!has_matched) step.ReportNoMatch("sample", diagnostics);
  }
  return kept;
}

SampleEdits LabelSteps::Edit(Profile& profile, Diagnostics& diagnostics) const {
  StringTable& strings = profile.strings;
  std::set<StringId> keys;
  profile.samples.ForEachLabel([&](const Label& label) { keys.insert(label.key); });
  if (!profile.timeline.empty()) keys.insert(strings.Intern(kTimeLabel));
  std::set<StringId> dropped;
  for (const FilterStep<Pattern>& step : keys_) {
    bool has_matched = false;
    for (const StringId key : keys) {
      const bool matches = step.test.MatchesPart(strings[key]);
      has_matched |= matches;
      if (matches != step.keeps_matches) dropped.insert(key);
    }
    if (!has_matched) step.ReportNoMatch("label", diagnostics);
  }
  for (const std::string& name : dropped_keys_) {
    const StringId key = *dropped.insert(strings.Intern(name)).first;
    if (keys.count(key) != 0) continue;
    diagnostics.Note(Printable(absl::StrCat(NameStep("drop_label", name), " matches no label")));
  }
  std::vector<Label> added;
  for (const auto& [key, value] : added_) {
    added.push_back({strings.Intern(key), strings.Intern(value)});
    dropped.insert(added.back().key);
  }

  const auto goes = [&](absl::string_view key) { return dropped.count(strings.Intern(key)) != 0; };
  if (goes(kTimeLabel)) profile.timeline = {};
  SampleEdits edits;
  edits.labels = [dropped, added](std::vector<Label>& labels) {
    const auto is_dropped = [&](const Label& label) { return dropped.count(label.key) != 0; };
    labels.erase(std::remove_if(labels.begin(), labels.end(), is_dropped), labels.end());
    for (const Label& label : added) SetLabel(label.key, label.str, labels);
  };
  // What is dropped from the labels must not come back by way of the timeline.
  edits.thread = [pid = goes(kPidLabel), tid = goes(kTidLabel), name = goes(kThreadNameLabel),
                  process = goes(kProcessNameLabel)](Thread& thread) {
    if (pid) thread.pid.reset();
    if (tid) thread.tid.reset();
    if (name) thread.name.clear();
    if (process) thread.process_name.clear();
  };
  return edits;
}

}  // namespace profconv
