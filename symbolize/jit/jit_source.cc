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
#include "symbolize/reasons.h"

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
           Batch& batch, bool shared = false) {
  const PerfMapCounts counts =
      ReadPerfMap(text, batch.addresses, context.options.demangle, batch.answers, shared);
  if (counts.used_open_line) {
    context.diagnostics.Note(
        Printable(path + ": its last line has no end, so its name may be cut short"));
  }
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
    : profile_(profile),
      paths_(paths),
      recorded_(profile),
      links_(JitLinks(profile)),
      sole_path_(paths.jit_map) {
  if (sole_path_.empty() && !paths.jit_dir.empty()) sole_path_ = OnlyMapIn(paths.jit_dir);
  if (sole_path_.empty() && !paths.symfs.empty()) sole_path_ = OnlyMapIn(paths.symfs + "/tmp");
  std::set<int64_t> pids;
  for (const Mapping& mapping : profile.mappings) {
    const absl::string_view name = profile.strings[mapping.file];
    const auto link = links_.find(name);
    if (const auto pid = JitMappingPid(name))
      pids.insert(link != links_.end() ? link->second : *pid);
  }
  process_count_ = pids.size();
}

absl::Status JitSource::Resolve(const SourceContext& context, absl::Span<Batch> batches) {
  for (Batch& batch : batches) {
    const absl::string_view name = batch.mapping ? profile_.strings[batch.mapping->file] : "";
    const std::optional<int64_t> pid = JitMappingPid(name);
    if (!pid && !IsAnonymousMemory(name)) {
      ResolveLinked(context, /*shared=*/false, batch);
      batch.failure = {};  // What became of the file says more.
      continue;
    }
    // With one process there is no doubt whose the map is, whatever pid a container gave it.
    const bool may_use_sole = !sole_path_.empty() && process_count_ <= 1;
    const bool is_told = may_use_sole && !paths_.jit_map.empty();
    bool has_map = pid && !is_told && ResolveProcess(context, *pid, batch);
    // A forked child without a map of its own goes on writing to its parent's.
    if (pid && !is_told) has_map |= ResolveLinked(context, /*shared=*/!has_map, batch);
    if (!has_map && may_use_sole) RETURN_IF_ERROR(ResolveWithSoleMap(context, batch));
    if (has_map || may_use_sole || batch.mapping == nullptr) continue;
    if (!paths_.jit_map.empty()) {
      batch.failure = {FailureKind::kNoSymbols,
                       "the given map does not say which of the processes it is for",
                       "call each map perf-PID.map", kNoJitFile};
    } else if (!pid) {
      batch.failure = {FailureKind::kNoSource, "it is generated code of an unknown process", "",
                       kNoJitProcess};
    }
  }
  return absl::OkStatus();
}

bool JitSource::IsLocal(const Mapping& mapping) const {
  const RecordedFile recorded = recorded_.Of(mapping);
  return IsThisHost(recorded.origin) && !(recorded.is_replaced && JitMappingPid(recorded.path));
}

std::vector<std::string> JitSource::PathsFor(int64_t pid, absl::string_view recorded,
                                             bool is_local) const {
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

std::optional<JitSource::FoundMap> JitSource::FindMap(const Mapping& mapping, int64_t pid,
                                                      Failure& failure) const {
  const bool is_local = IsLocal(mapping);
  failure = {FailureKind::kNoSymbols, "the process's perf map was not found",
             absl::StrCat(
                 "have it written (jcmd ", pid,
                 " Compiler.perfmap while the JVM runs, java "
                 "-XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit, node --perf-basic-prof)"),
             kNoJitFile};
  if (!is_local) {
    failure = {FailureKind::kNoSymbols,
               IsThisHost(profile_.origin) ? "the perf map with its pid is older than the process"
                                           : "the process ran on another machine",
               "bring its perf map", kNoJitFile};
  }
  const absl::string_view name = profile_.strings[mapping.file];
  const std::string recorded = JitMappingPid(name) == pid ? std::string(name) : JitMappingName(pid);
  for (const std::string& path : PathsFor(pid, recorded, is_local)) {
    absl::StatusOr<std::string> text = ReadFoundMap(path);
    if (text.ok()) {
      // A runtime ends each line, so it was still writing one that has no end.
      if (path == recorded || absl::StartsWith(path, "/proc/")) text->resize(text->rfind('\n') + 1);
      return FoundMap{path, *std::move(text)};
    }
    if (!absl::IsNotFound(text.status()) && !absl::StartsWith(path, "/proc/")) {
      failure = {FailureKind::kDenied, std::string(text.status().message()), "make a readable copy",
                 kNoJitFile};
    }
  }
  return std::nullopt;
}

bool JitSource::ResolveProcess(const SourceContext& context, int64_t pid, Batch& batch) const {
  const std::optional<FoundMap> map = FindMap(*batch.mapping, pid, batch.failure);
  if (map) Apply(context, map->path, map->text, batch);
  return map.has_value();
}

bool JitSource::ResolveLinked(const SourceContext& context, bool shared, Batch& batch) const {
  const auto link = links_.find(profile_.strings[batch.mapping->file]);
  if (link == links_.end() || batch.answers.HasAll(batch.addresses.size())) return false;
  Failure unused;
  const std::optional<FoundMap> map = FindMap(*batch.mapping, link->second, unused);
  if (map) Apply(context, map->path, map->text, batch, shared);
  return map.has_value();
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
