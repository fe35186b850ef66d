#include "symbolize/jit/jit_source.h"

#include <filesystem>
#include <set>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/input.h"
#include "base/io/file.h"
#include "base/io/read_all.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "profile/mapping_traits.h"
#include "symbolize/jit/perf_map.h"
#include "symbolize/locate/live_system.h"
#include "symbolize/locate/paths.h"
#include "symbolize/locate/recorded_file.h"

namespace profconv {
namespace {

std::string OnlyMapIn(const std::string& folder) {
  std::vector<std::string> maps;
  std::error_code error;
  for (std::filesystem::directory_iterator at(folder, error), end; !error && at != end;
       at.increment(error)) {
    if (JitMappingPid(at->path().string())) maps.push_back(at->path().string());
  }
  return maps.size() == 1 ? maps[0] : "";
}

// Reads rather than maps, since a running process may rewrite its map.
absl::StatusOr<std::string> ReadMap(Input& input) { return ReadAll(input, "a perf map", 2048); }

absl::StatusOr<std::string> ReadFoundMap(const std::string& path) {
  ASSIGN_OR_RETURN(const UniqueFd fd, OpenRegularFile(path));
  Input input = Input::FromDescriptor(fd.get(), path);
  return ReadMap(input);
}

absl::StatusOr<std::string> ReadGivenMap(const std::string& path) {
  ASSIGN_OR_RETURN(Input input, Input::Open(path));
  return ReadMap(input);
}

void Apply(const SourceContext& context, const std::string& path, absl::string_view text,
           Batch& batch) {
  const PerfMapCounts counts =
      ReadPerfMap(text, batch.addresses, context.options.demangle, batch.answers);
  if (counts.bad_lines > 0) {
    batch.failure = {FailureKind::kDamaged,
                     absl::StrCat(path, " has ", Count(counts.bad_lines, "line"),
                                  " not of the form START SIZE NAME"),
                     ""};
  } else {
    batch.failure = {FailureKind::kNoSymbols, absl::StrCat(path, " does not cover the addresses"),
                     "have the runtime write its map after the recording"};
  }
}

}  // namespace

JitSource::JitSource(const Profile& profile, const SearchPaths& paths)
    : profile_(profile), paths_(paths), sole_path_(paths.jit_map) {
  if (sole_path_.empty() && !paths.jit_dir.empty()) sole_path_ = OnlyMapIn(paths.jit_dir);
  if (sole_path_.empty() && !paths.symfs.empty()) sole_path_ = OnlyMapIn(paths.symfs + "/tmp");
  std::set<int64_t> pids;
  for (const Mapping& mapping : profile.mappings) {
    if (const auto pid = JitMappingPid(profile.strings[mapping.file])) pids.insert(*pid);
  }
  process_count_ = pids.size();
}

absl::Status JitSource::Resolve(const SourceContext& context, absl::Span<Batch> batches) {
  for (Batch& batch : batches) {
    const absl::string_view name = batch.mapping ? profile_.strings[batch.mapping->file] : "";
    const std::optional<int64_t> pid = JitMappingPid(name);
    if (!pid && !IsAnonymousMemory(name)) continue;
    // With one process there is no doubt whose the map is, whatever pid a container gave it.
    const bool may_use_sole = !sole_path_.empty() && process_count_ <= 1;
    const bool is_told = may_use_sole && !paths_.jit_map.empty();
    const bool has_own = pid && !is_told && ResolveProcess(context, *pid, batch);
    if (!has_own && may_use_sole) RETURN_IF_ERROR(ResolveWithSoleMap(context, batch));
    if (has_own || may_use_sole || batch.mapping == nullptr) continue;
    if (!paths_.jit_map.empty()) {
      batch.failure = {FailureKind::kNoSymbols,
                       "--jit-map does not say which of the processes it is for",
                       "call each map perf-PID.map, and pass their folder with --jit-dir"};
    } else if (!pid) {
      batch.failure = {FailureKind::kNoSource, "it is generated code of an unknown process",
                       "pass its perf map with --jit-map"};
    }
  }
  return absl::OkStatus();
}

bool JitSource::IsLocal(const Mapping& mapping) const {
  const RecordedFile recorded = RecordedFile::Of(profile_, mapping);
  return IsThisHost(recorded.origin) && !recorded.is_replaced;
}

std::vector<std::string> JitSource::PathsFor(const Mapping& mapping, int64_t pid) const {
  const absl::string_view recorded = profile_.strings[mapping.file];
  const bool is_local = IsLocal(mapping);
  const int64_t inner = is_local ? InnerPid(pid).value_or(pid) : pid;
  std::vector<std::string> paths;
  for (const int64_t its_pid : {pid, inner}) {
    const std::string usual = JitMappingName(its_pid);
    if (JitMappingPid(paths_.jit_map) == its_pid) paths.push_back(paths_.jit_map);
    if (!paths_.jit_dir.empty())
      paths.push_back(absl::StrCat(paths_.jit_dir, "/", BaseName(usual)));
    if (!paths_.symfs.empty()) paths.push_back(paths_.symfs + usual);
  }
  if (!is_local) return paths;
  if (inner != pid) paths.push_back(absl::StrCat("/proc/", pid, "/root", JitMappingName(inner)));
  paths.emplace_back(recorded);
  // A service may have a /tmp of its own without a pid of its own.
  if (inner == pid) paths.push_back(absl::StrCat("/proc/", pid, "/root", recorded));
  return paths;
}

bool JitSource::ResolveProcess(const SourceContext& context, int64_t pid, Batch& batch) const {
  batch.failure = {
      FailureKind::kNoSymbols, "the process's perf map was not found",
      "pass its folder with --jit-dir, or have it written (java "
      "-XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit, node --perf-basic-prof)"};
  if (!IsLocal(*batch.mapping)) {
    batch.failure = {FailureKind::kNoSymbols, "the process ran on another machine",
                     "bring its perf map, and pass the folder with --jit-dir"};
  }
  for (const std::string& path : PathsFor(*batch.mapping, pid)) {
    const absl::StatusOr<std::string> text = ReadFoundMap(path);
    if (text.ok()) {
      Apply(context, path, *text, batch);
      return true;
    }
    if (!absl::IsNotFound(text.status()) && !absl::StartsWith(path, "/proc/")) {
      batch.failure = {FailureKind::kDenied, std::string(text.status().message()),
                       "pass a readable copy with --jit-dir"};
    }
  }
  return false;
}

absl::Status JitSource::ResolveWithSoleMap(const SourceContext& context, Batch& batch) {
  const bool is_given = !paths_.jit_map.empty();
  std::call_once(sole_once_, [&] {
    sole_text_ = is_given ? ReadGivenMap(sole_path_) : ReadFoundMap(sole_path_);
  });
  if (sole_text_.ok()) Apply(context, sole_path_, *sole_text_, batch);
  return is_given ? sole_text_.status() : absl::OkStatus();
}

}  // namespace profconv
