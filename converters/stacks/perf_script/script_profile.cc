#include "converters/stacks/perf_script/script_profile.h"

#include <algorithm>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/path.h"
#include "profile/mapping_traits.h"

namespace profconv::stacks {
namespace {

constexpr uint64_t kKernelHalf = uint64_t{1} << 63;

absl::string_view UnitOf(absl::string_view event) {
  const absl::string_view name = event.substr(0, event.find_first_of(":/"));
  const bool is_time = name == "cpu-clock" || name == "task-clock" || name == "offcpu-time";
  return is_time ? "nanoseconds" : "count";
}

// perf prints the path of the kernel's image, if it found one.
absl::string_view MappingName(absl::string_view binary) {
  const absl::string_view name = BaseName(binary);
  return name == "vmlinux" || absl::StartsWith(name, "vmlinux-") ? kKernelName : binary;
}

}  // namespace

void ScriptProfile::DeclareEvent(absl::string_view name) {
  if (!absl::StartsWith(name, "dummy")) events_[EventOf(name)].is_declared = true;
}

uint32_t ScriptProfile::EventOf(absl::string_view name) {
  if (name.empty() && events_.size() == 1 && events_[0].is_declared) return 0;
  const StringId id = profile_.strings.Intern(name);
  const auto [entry, is_new] = event_by_name_.try_emplace(id, events_.size());
  if (is_new) {
    events_.push_back({id});
    profile_.AddSampleType(name.empty() ? "samples" : absl::StrCat(name, "_sample"), "count");
    profile_.AddSampleType(name.empty() ? "events" : absl::StrCat(name, "_event"), UnitOf(name));
  }
  return entry->second;
}

LabelSetId ScriptProfile::LabelsOf(const Heading& heading) {
  StringTable& strings = profile_.strings;
  labels_.clear();
  for (const StacksLabel label : {StacksLabel::kComm, StacksLabel::kThreadComm}) {
    if (!Wants(label) || heading.comm.empty()) continue;
    labels_.push_back({strings.Intern(StacksLabelKey(label)), strings.Intern(heading.comm)});
  }
  const auto add = [&](StacksLabel label, std::optional<int64_t> value, const char* unit) {
    if (!value || !Wants(label)) return;
    labels_.push_back({strings.Intern(StacksLabelKey(label)), 0, *value, strings.Intern(unit)});
  };
  add(StacksLabel::kPid, heading.pid, "pid");
  add(StacksLabel::kTid, heading.tid, "tid");
  add(StacksLabel::kCpu, heading.cpu, "cpu");
  return builder_.AddLabelSet(labels_);
}

ScriptProfile::OpenFrame ScriptProfile::Intern(const Frame& frame) {
  return {frame.address, profile_.strings.Intern(frame.symbol),
          profile_.strings.Intern(MappingName(frame.binary)), frame.is_inlined};
}

void ScriptProfile::StartSample(const Heading& heading) {
  EndSample();
  sample_ = {EventOf(heading.event), heading.period, LabelsOf(heading)};
  // perf does not print a tracepoint's period by default.
  if (!heading.period && IsTracepoint(heading.event)) sample_->period = 1;
  frames_.clear();
  if (heading.frame) frames_.push_back(Intern(*heading.frame));
  if (heading.nanos) {
    first_nanos_ = std::min(first_nanos_, *heading.nanos);
    last_nanos_ = std::max(last_nanos_, *heading.nanos);
  }
  if (heading.nanos && (options_.timeline || Wants(StacksLabel::kTimestampNs))) {
    sample_->nanos = heading.nanos;
    sample_->thread =
        profile_.timeline.AddThread({heading.pid, heading.tid, std::string(heading.comm)});
  }
}

void ScriptProfile::AddFrame(const Frame& frame) {
  if (!sample_) return;
  if (!std::exchange(sample_->has_chain, true)) frames_.clear();
  frames_.push_back(Intern(frame));
}

void ScriptProfile::DescribeLastFrame(const SourceLine& source) {
  if (frames_.empty()) return;
  OpenFrame& frame = frames_.back();
  frame.file = profile_.strings.Intern(source.file);
  frame.line = source.line;
  frame.is_inlined = frame.is_inlined || source.is_inlined;
}

// A mapping spans its half of the address space, so that it is the same in every profile.
MappingId ScriptProfile::MappingOf(const OpenFrame& frame) {
  if (frame.binary == 0) return kNoMapping;
  const bool in_kernel = frame.address >= kKernelHalf;
  const auto [entry, is_new] =
      mapping_by_binary_.try_emplace({frame.binary, in_kernel}, profile_.mappings.size());
  if (is_new) {
    const uint64_t start = in_kernel ? kKernelHalf : 0;
    const bool is_jit = JitMappingPid(profile_.strings[frame.binary]).has_value();
    profile_.mappings.push_back({RuntimeAddress(start), RuntimeAddress(start + (kKernelHalf - 1)),
                                 FileOffset(is_jit ? start : kUnknownOffset), frame.binary});
    mapping_uses_.push_back(0);
  }
  ++mapping_uses_[entry->second];
  return entry->second;
}

LocationId ScriptProfile::Locate(absl::Span<const OpenFrame> frames, bool is_return_address) {
  lines_.clear();
  for (const OpenFrame& frame : frames) {
    if (frame.symbol == 0) continue;
    lines_.push_back({builder_.AddFunction({frame.symbol, 0, frame.file}), frame.line});
  }
  const OpenFrame& outer = *std::min_element(
      frames.begin(), frames.end(),
      [](const OpenFrame& a, const OpenFrame& b) { return a.is_inlined < b.is_inlined; });
  const uint64_t address = outer.address - (is_return_address && outer.address > 0 ? 1 : 0);
  return builder_.AddLocation({MappingOf(outer), RuntimeAddress(address)}, lines_);
}

// The frames of one address are those marked "(inlined)" and one that is not, which is usually the
// last. But perf also marks a function that DWARF and the symbol table name differently, so that
// one may come earlier or not at all. An address that recursion repeats has a second unmarked one,
// on the same source line. On another line it is no repeat: addr2line may give an inlined function
// the name of the one around it, and then perf marks neither.
size_t ScriptProfile::EndOfLocation(absl::Span<const OpenFrame> frames, size_t begin) {
  size_t after_unmarked = 0;
  size_t end = begin;
  for (; end < frames.size() && frames[end].address == frames[begin].address; ++end) {
    if (frames[end].is_inlined) continue;
    if (after_unmarked == 0) {
      after_unmarked = end + 1;
      continue;
    }
    const OpenFrame& unmarked = frames[after_unmarked - 1];
    if (frames[end].file == unmarked.file && frames[end].line == unmarked.line) {
      return std::max(after_unmarked, begin + (end + 1 - after_unmarked));
    }
  }
  return end;
}

void ScriptProfile::EndSample() {
  if (!sample_) return;
  stack_.clear();
  const absl::Span<const OpenFrame> frames = frames_;
  for (size_t begin = 0, end = 0; begin < frames.size(); begin = end) {
    end = EndOfLocation(frames, begin);
    const uint64_t address = frames[begin].address;
    // The first frame outside the kernel is where the program was stopped.
    const bool is_return_address =
        begin > 0 && (frames[begin - 1].address >= kKernelHalf) == (address >= kKernelHalf);
    stack_.push_back(Locate(frames.subspan(begin, end - begin), is_return_address));
  }
  Event& event = events_[sample_->event];
  ++event.samples;
  event.has_periods = event.has_periods || sample_->period;
  const size_t sample = builder_.FindOrAddSample(stack_, sample_->labels);
  const TypedValue values[] = {{2 * sample_->event, 1},
                               {2 * sample_->event + 1, sample_->period.value_or(0)}};
  for (const TypedValue& value : values) builder_.AddValue(sample, value.type, value.value);
  if (sample_->nanos) profile_.timeline.Add(*sample_->nanos, sample, sample_->thread, values);
  sample_.reset();
}

void ScriptProfile::SetSampleTypes() {
  constexpr size_t kManyEvents = 64;  // Past this, the list would hide those that have samples.
  std::vector<size_t> kept;
  const Event* chosen = nullptr;
  for (size_t i = 0; i < events_.size(); ++i) {
    const Event& event = events_[i];
    if (event.samples == 0 && (!event.is_declared || events_.size() > kManyEvents)) continue;
    kept.push_back(2 * i);
    if (event.has_periods || event.samples == 0) kept.push_back(2 * i + 1);
    // Only a header tells which event was the first. Without one, the busiest stands in.
    const bool is_better = chosen == nullptr
                               ? event.samples > 0
                               : !chosen->is_declared && event.samples > chosen->samples;
    if (!is_better) continue;
    chosen = &event;
    profile_.period_type = profile_.sample_types[kept.back()];
  }
  if (kept.empty()) kept.push_back(profile_.AddSampleType("samples", "count"));
  profile_.SelectSampleTypes(kept);
  profile_.default_sample_type = profile_.period_type.type;
}

// The main program is taken to be the most used file that is no library.
void ScriptProfile::PutProgramFirst() {
  MappingId program = 0;
  int64_t most_uses = 0;
  for (MappingId id = 0; id < profile_.mappings.size(); ++id) {
    const absl::string_view file = profile_.strings[profile_.mappings[id].file];
    if (KindOf(profile_, profile_.mappings[id]) != MappingKind::kFile || IsSharedLibrary(file) ||
        mapping_uses_[id] <= most_uses) {
      continue;
    }
    program = id;
    most_uses = mapping_uses_[id];
  }
  if (program == 0) return;
  std::swap(profile_.mappings[0], profile_.mappings[program]);
  for (LocationId id = 0; id < profile_.locations.size(); ++id) {
    MappingId& mapping = profile_.locations[id].mapping;
    if (mapping == 0 || mapping == program) mapping = program - mapping;
  }
}

void ScriptProfile::Finish() {
  EndSample();
  SetSampleTypes();
  profile_.timeline.Sort();
  DescribeMappings(profile_);
  PutProgramFirst();
  if (first_nanos_ <= last_nanos_) profile_.duration_nanos = last_nanos_ - first_nanos_;
}

}  // namespace profconv::stacks
