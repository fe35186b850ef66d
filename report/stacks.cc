#include "report/stacks.h"

#include <cstdlib>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "base/path.h"
#include "profile/builder.h"
#include "profile/sample_types.h"

namespace profconv {
namespace {

std::string NameWithoutSymbol(const Profile& profile, MappingId mapping) {
  const absl::string_view binary = BinaryName(profile, mapping);
  return binary.front() == '[' ? std::string(binary) : absl::StrCat("[", binary, "]");
}

}  // namespace

StackTable::StackTable(const Profile& profile, Diagnostics& diagnostics)
    : profile_(profile), pruner_(profile, diagnostics) {
  const StringId unknown = names_.Intern(NameWithoutSymbol(profile, kNoMapping));
  std::vector<StringId> binary_names(profile.mappings.size());
  for (MappingId id = 0; id < binary_names.size(); ++id) {
    binary_names[id] = names_.Intern(NameWithoutSymbol(profile, id));
  }
  for (LocationId id = 0; id < profile.locations.size(); ++id) {
    const MappingId mapping = profile.locations[id].mapping;
    first_frame_.push_back(frames_.size());
    AddFrames(id, mapping == kNoMapping ? unknown : binary_names[mapping]);
  }
  first_frame_.push_back(frames_.size());
  frames_.push_back({names_.Intern("[no stack]")});

  const SampleTable& samples = profile.samples;
  for (LabelSetId id = 0; id < samples.label_set_count(); ++id) {
    is_base_set_.push_back(HasBaseLabel(profile, samples.label_set(id)));
  }
  for (size_t sample = 0; sample < samples.size(); ++sample) is_difference_ |= IsBase(sample);
}

void StackTable::AddFrames(LocationId location, StringId binary_name) {
  StackFrame frame;
  frame.name = binary_name;
  frame.mapping = profile_.locations[location].mapping;
  const absl::Span<const Line> lines = pruner_.lines(location);
  if (lines.empty()) frames_.push_back(frame);
  for (auto line = lines.rbegin(); line != lines.rend(); ++line) {
    const Function& function = profile_.functions[line->function];
    const StringId name = function.name != 0 ? function.name : function.system_name;
    frame.has_symbol = name != 0;
    frame.name = frame.has_symbol ? names_.Intern(profile_.strings[name]) : binary_name;
    frame.file = profile_.strings[function.file];
    frame.line = line->line;
    frame.is_inlined = line != lines.rbegin();
    frames_.push_back(frame);
  }
}

void StackTable::Expand(size_t sample, std::vector<FrameId>& frames) const {
  frames.clear();
  const absl::Span<const LocationId> stack = pruner_.stack(sample);
  for (auto location = stack.rbegin(); location != stack.rend(); ++location) {
    const FrameId end = first_frame_[*location + 1];
    for (FrameId frame = first_frame_[*location]; frame < end; ++frame) frames.push_back(frame);
  }
  if (frames.empty()) frames.push_back(first_frame_.back());
}

void StackTable::Totals::Add(int64_t value, bool is_base) {
  const int64_t magnitude = value == INT64_MIN ? INT64_MAX : std::abs(value);
  net = SaturatingAdd(net, value);
  if (is_base) base = SaturatingAdd(base, magnitude);
  whole = base > 0 ? base : SaturatingAdd(whole, magnitude);
}

StackTable::Totals StackTable::Total(size_t sample_type) const {
  Totals totals;
  for (size_t sample = 0; sample < profile_.samples.size(); ++sample) {
    totals.Add(profile_.samples.value(sample, sample_type), IsBase(sample));
  }
  return totals;
}

absl::string_view BinaryName(const Profile& profile, MappingId mapping) {
  absl::string_view name;
  if (mapping != kNoMapping) name = profile.strings[profile.mappings[mapping].file];
  // The kernel's name goes on after the bracket, with the symbol that it starts at.
  const size_t bracket = name.find(']');
  if (bracket != absl::string_view::npos && name.front() == '[') return name.substr(0, bracket + 1);
  name = BaseName(name);
  return name.empty() ? "[unknown]" : name;
}

}  // namespace profconv
