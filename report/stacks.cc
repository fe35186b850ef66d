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

StackTable::StackTable(const Profile& profile, Diagnostics& diagnostics, Detail detail)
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
  HashIndex runs;
  run_of_.reserve(profile.locations.size());
  for (LocationId id = 0; id < profile.locations.size(); ++id) {
    constexpr size_t kLookAhead = 16;  // A symbolizer stores lines in the order of addresses.
    if (id + kLookAhead < profile.locations.size()) {
      Prefetch(profile.locations.lines(id + kLookAhead).data());
    }
    run_of_.push_back(detail == Detail::kAddresses ? id : FindRun(id, runs));
    if (run_of_.back() != first_frame_.size()) continue;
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

// Gives the next run's number if no earlier location is alike.
uint32_t StackTable::FindRun(LocationId location, HashIndex& runs) const {
  const MappingId mapping = profile_.locations[location].mapping;
  const absl::Span<const Line> lines = pruner_.lines(location);
  uint64_t hash = HashWord(0, mapping);
  for (const Line& line : lines) hash = HashWord(hash + line.function, line.line);
  return runs.FindOrAdd(hash, first_frame_.size(), [&](uint32_t run) {
    const StackFrame& frame = frames_[first_frame_[run]];
    const absl::Span<const Line> others = pruner_.lines(frame.location);
    return frame.mapping == mapping && std::equal(lines.begin(), lines.end(), others.begin(),
                                                  others.end(), [](const Line& a, const Line& b) {
                                                    return a.function == b.function &&
                                                           a.line == b.line;
                                                  });
  });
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
    const FrameId end = end_frame(*location);
    for (FrameId frame = first_frame(*location); frame < end; ++frame) frames.push_back(frame);
  }
  if (frames.empty()) frames.push_back(first_frame_.back());
}

void StackTable::PrefetchStack(size_t sample) const {
  constexpr size_t kInnermost = 3;
  constexpr size_t kLookAhead = 8;
  constexpr size_t kIdsInCacheLine = 16;
  const SampleTable& samples = profile_.samples;
  for (const LocationId location : samples.stack(sample).subspan(0, kInnermost)) {
    Prefetch(&run_of_[location]);
  }
  // Samples mostly come in order, but a walk from the root reads each backwards.
  if (sample + kLookAhead >= samples.size()) return;
  const absl::Span<const LocationId> later = samples.stack(sample + kLookAhead);
  for (size_t at = 0; at < later.size(); at += kIdsInCacheLine) Prefetch(&later[at]);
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
