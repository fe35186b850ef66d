#include "profile/profile.h"

#include <algorithm>
#include <utility>

namespace profconv {

LabelSetId SampleTable::AddLabelSet(absl::Span<const Label> labels) {
  label_sets_.Add(labels);
  return static_cast<LabelSetId>(label_sets_.size() - 1);
}

size_t SampleTable::Add(absl::Span<const LocationId> stack, LabelSetId labels) {
  stacks_.Add(stack);
  label_set_of_.push_back(labels);
  values_.AddRow();
  return size() - 1;
}

void SampleTable::Reserve(size_t samples) {
  stacks_.Reserve(samples);
  label_set_of_.reserve(samples);
  values_.Reserve(samples);
}

size_t Profile::AddSampleType(absl::string_view type, absl::string_view unit) {
  sample_types.push_back({strings.Intern(type), strings.Intern(unit)});
  samples.Widen(sample_types.size());
  return sample_types.size() - 1;
}

void Profile::SelectSampleTypes(absl::Span<const size_t> types) {
  std::vector<ValueType> selected;
  selected.reserve(types.size());
  for (const size_t type : types) selected.push_back(sample_types[type]);
  sample_types = std::move(selected);
  samples.SelectColumns(types);
  timeline.SelectTypes(types);
}

std::optional<size_t> Profile::FindSampleType(absl::string_view type) const {
  for (size_t i = 0; i < sample_types.size(); ++i) {
    if (strings[sample_types[i].type] == type) return i;
  }
  return std::nullopt;
}

size_t Profile::DefaultSampleType() const {
  const size_t last = sample_types.size() - 1;
  if (default_sample_type == 0) return last;
  return FindSampleType(strings[default_sample_type]).value_or(last);
}

void Profile::AddComment(absl::string_view text) {
  const StringId id = strings.Intern(text);
  if (std::find(comments.begin(), comments.end(), id) == comments.end()) comments.push_back(id);
}

}  // namespace profconv
