#include "report/stacks.h"

#include <algorithm>
#include <cstdlib>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "profile/builder.h"
#include "profile/mapping_traits.h"
#include "profile/sample_types.h"

namespace profconv {

StackTable::StackTable(const Profile& profile, Diagnostics& diagnostics)
    : profile_(profile), pruner_(profile, diagnostics) {
  // By the id of a binary's path, the frame of code in it that has no symbol.
  absl::flat_hash_map<StringId, StackFrame> unnamed;
  const auto unnamed_frame = [&](MappingId mapping) {
    const auto [entry, is_new] =
        unnamed.try_emplace(mapping == kNoMapping ? 0 : profile.mappings[mapping].file);
    if (is_new) {
      const absl::string_view binary = BinaryName(profile, mapping);
      entry->second.binary = binaries_.Intern(binary);
      entry->second.name = names_.Intern(NameWithoutSymbol(binary));
    }
    return entry->second;
  };
  std::vector<StringId> name_of_string(profile.strings.size());
  size_t most_frames = 1;
  for (LocationId id = 0; id < profile.locations.size(); ++id) {
    most_frames += std::max<size_t>(1, profile.locations.lines(id).size());
  }
  frames_.reserve(most_frames);
  for (LocationId id = 0; id < profile.locations.size(); ++id) {
    StackFrame frame = unnamed_frame(profile.locations[id].mapping);
    frame.mapping = profile.locations[id].mapping;
    frame.location = id;
    first_frame_.push_back(frames_.size());
    AddFrames(frame, name_of_string);
  }
  first_frame_.push_back(frames_.size());
  frames_.push_back(unnamed_frame(kNoMapping));
  frames_.back().name = names_.Intern("[no stack]");

  const SampleTable& samples = profile.samples;
  for (LabelSetId id = 0; id < samples.label_set_count(); ++id) {
    is_base_set_.push_back(HasBaseLabel(profile, samples.label_set(id)));
  }
  for (size_t sample = 0; sample < samples.size(); ++sample) is_difference_ |= IsBase(sample);
}

// `frame` is what the location has if it has no symbol.
void StackTable::AddFrames(StackFrame frame, std::vector<StringId>& name_of_string) {
  const StringId binary_name = frame.name;
  const absl::Span<const Line> lines = pruner_.lines(frame.location);
  if (lines.empty()) frames_.push_back(frame);
  for (auto line = lines.rbegin(); line != lines.rend(); ++line) {
    const Function& function = profile_.functions[line->function];
    const StringId text = function.name != 0 ? function.name : function.system_name;
    StringId& name = name_of_string[text];
    if (name == 0 && text != 0) name = names_.Intern(profile_.strings[text]);
    frame.has_symbol = name != 0;
    frame.name = frame.has_symbol ? name : binary_name;
    frame.file_id = function.file;
    frame.file = profile_.strings[function.file];
    frame.start_line = function.start_line;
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
  name = BinaryName(name);
  return name.empty() ? "[unknown]" : name;
}

std::string NameWithoutSymbol(absl::string_view binary) {
  return absl::StartsWith(binary, "[") ? std::string(binary) : absl::StrCat("[", binary, "]");
}

}  // namespace profconv
