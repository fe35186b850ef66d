#include "converters/perf/machine/jit_dumps.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/path.h"
#include "base/text.h"
#include "symbolize/locate/paths.h"
#include "symbolize/locate/recorded_file.h"
#include "symbolize/reasons.h"

namespace profconv::perf {
namespace {

// A runtime maps its dump right after it creates it.
constexpr uint64_t kMaxAnnouncementDelay = 10'000'000'000;

bool AreClose(uint64_t a, uint64_t b) {
  return std::max(a, b) - std::min(a, b) <= kMaxAnnouncementDelay;
}

// V8, CPython and Dart date the header by the wall clock, but log some code right after it.
bool BeganAt(const JitDump& dump, uint64_t time) {
  return AreClose(dump.created, time) ||
         (!dump.codes.empty() && AreClose(dump.codes.front().time, time));
}

// Containers give each run the same pid, and so the same file name.
bool IsOfAnotherRun(const JitDump& dump, uint64_t mapped_at) {
  return mapped_at != 0 && dump.created != 0 && !dump.codes.empty() && !BeganAt(dump, mapped_at);
}

}  // namespace

bool IsJitDumpPath(absl::string_view path) {
  return absl::EndsWith(path, ".dump") && absl::StartsWith(BaseName(path), "jit-");
}

const JitCode* JitDumps::Open(const Mmap& mmap, const Placement& memory, uint64_t time,
                              Placements& placements) {
  const uint32_t pid = memory.image->pid;
  const auto [entry, is_new] = opened_.try_emplace({pid, std::string(mmap.name), mmap.inode});
  if (!is_new) return entry->second.get();
  std::string problem = absl::StrCat(mmap.name, ": the jitdump was not found");
  for (const std::string& path : Candidates(mmap.name, pid)) {
    absl::StatusOr<std::unique_ptr<MappedFile>> file = MappedFile::Open(path);
    if (!file.ok()) continue;
    std::optional<JitDump> dump = JitDump::Parse((*file)->bytes());
    const bool is_timed = dump && ConvertTimes(*dump, time);
    if (!dump || (is_timed && IsOfAnotherRun(*dump, time))) {
      problem = absl::StrCat(path, dump ? ": the jitdump is of another run" : ": not a jitdump");
      continue;
    }
    if (dump->is_damaged)
      problems_.push_back(absl::StrCat(path, ": the jitdump is damaged; some code has no name"));
    used_.emplace_back(pid, path);
    lacks_clock_ = lacks_clock_ || !is_timed;
    entry->second =
        std::make_unique<JitCode>(*std::move(file), *std::move(dump), is_timed, memory, placements);
    return entry->second.get();
  }
  problems_.push_back(problem);
  return nullptr;
}

std::vector<std::string> JitDumps::Candidates(absl::string_view path, uint32_t pid) const {
  std::vector<std::string> candidates;
  if (!paths_.jit_dir.empty())
    candidates.push_back(absl::StrCat(paths_.jit_dir, "/", BaseName(path)));
  if (!paths_.symfs.empty()) candidates.push_back(absl::StrCat(paths_.symfs, path));
  if (IsThisHost({header_.host})) {
    candidates.push_back(absl::StrCat("/proc/", pid, "/root", path));
    candidates.emplace_back(path);
  }
  if (!input_path_.empty()) {
    candidates.push_back(absl::StrCat(FolderPrefix(input_path_), BaseName(path)));
  }
  return candidates;
}

// Puts the dump's times on the samples' clock, if that can be done.
bool JitDumps::ConvertTimes(JitDump& dump, uint64_t mapped_at) const {
  const bool is_monotonic = header_.events[0].monotonic_clock;
  if (!dump.times_are_cycles) return is_monotonic;
  // Some runtimes set that flag, and write monotonic times all the same.
  if (is_monotonic) return mapped_at != 0 && BeganAt(dump, mapped_at);
  if (!header_.cycle_clock) return false;
  dump.created = header_.cycle_clock->ToNanos(dump.created);
  for (JitDump::Code& code : dump.codes) code.time = header_.cycle_clock->ToNanos(code.time);
  return true;
}

void JitDumps::Report(Diagnostics& diagnostics) const {
  if (!problems_.empty()) {
    const size_t more = problems_.size() - 1;
    diagnostics.WarningFor(
        kNoJitFile,
        absl::StrCat(problems_.front(),
                     more == 0 ? "" : absl::StrCat(" (and ", Count(more, "other jitdump"), ")")));
  }
  if (lacks_clock_) {
    diagnostics.Note(absl::StrCat(
        "the samples and the jitdump have different clocks, so code at a reused address has no "
        "name; run perf record ",
        header_.events[0].monotonic_clock ? "without -k" : "with -k mono"));
  }
}

}  // namespace profconv::perf
