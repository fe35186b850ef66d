#include "converters/perf/machine/jit_code.h"

#include <algorithm>
#include <utility>

#include "symbolize/demangle/java_names.h"

namespace profconv::perf {

JitCode::JitCode(std::unique_ptr<MappedFile> file, JitDump dump, bool is_timed,
                 const Placement& memory, Placements& placements)
    : file_(std::move(file)), dump_(std::move(dump)), is_timed_(is_timed), history_(dump_.codes) {
  placements_.resize(dump_.codes.size(), memory);
  for (Placement& placement : placements_) {
    placement.segment = placements.NewSegment();
    placement.jit_code = this;
  }
  file_->Evict(file_->bytes());
}

uint32_t JitCode::EpochAt(uint64_t time) const {
  if (!is_timed_) return 0;
  return std::partition_point(dump_.codes.begin(), dump_.codes.end(),
                              [&](const JitDump::Code& code) { return code.time <= time; }) -
         dump_.codes.begin();
}

JitCode::Answer JitCode::Find(RuntimeAddress address, uint32_t epoch) const {
  constexpr uint32_t kNone = CodeHistory::kNone;
  const auto [present, next] = history_.At(address, epoch);
  if (!is_timed_) {
    const bool is_only = next != kNone && history_.At(address, next + 1).next == kNone;
    return {is_only ? &placements_[next] : nullptr, 0, 1};
  }
  const uint32_t until = next == kNone ? kNone : next + 1;
  return present == kNone ? Answer{nullptr, 0, until}
                          : Answer{&placements_[present], present + 1, until};
}

void JitCode::Name(const Placement& placement, absl::Span<const LocationId> locations,
                   ProfileBuilder& builder) const {
  Profile& profile = builder.profile();
  const JitDump::Code& code = dump_.codes[&placement - placements_.data()];
  if (code.name.empty()) return;
  Function function;
  function.system_name = profile.strings.Intern(code.name);
  const std::vector<JavaMethod> java = ParseJavaMethods(code.name, DemangleStyle::kShort);
  function.name = java.size() == 1 ? profile.strings.Intern(java[0].name) : function.system_name;

  const std::vector<JitDump::SourceLine> lines = dump_.LinesOf(code);
  for (const LocationId id : locations) {
    const uint64_t offset = profile.locations[id].address - code.start;
    const auto after = std::partition_point(
        lines.begin(), lines.end(),
        [&](const JitDump::SourceLine& line) { return line.offset <= offset; });
    // The prologue has no line, but is of the same function.
    const bool has_line = after != lines.begin();
    if (!lines.empty())
      function.file = profile.strings.Intern((has_line ? after[-1] : *after).file);
    profile.locations.SetLines(id,
                               {{builder.AddFunction(function), has_line ? after[-1].line : 0}});
  }
}

}  // namespace profconv::perf
