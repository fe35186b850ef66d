#include "symbolize/locate/stores/debuginfod.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/http/http.h"
#include "base/http/url.h"
#include "base/reason.h"
#include "base/status.h"

namespace profconv {
namespace {

constexpr char kUnsigned[] = "profconv_unsigned/";

// Each costs a whole timeout, and a profile may have hundreds of files.
constexpr int kMaxStalls = 4;

std::string UrlOf(absl::string_view server, absl::string_view item) {
  return absl::StrCat(absl::StripSuffix(server, "/"), "/buildid/", item);
}

// Whether a server replies at all, to a request that costs it no search.
bool IsReachable(const std::string& server, HttpOptions options) {
  options.timeout = options.connect_timeout;
  options.retries = 0;
  HttpRequest request;
  request.url = absl::StrCat(absl::StripSuffix(server, "/"), "/");
  return HttpClient(options).Send(request).ok();
}

}  // namespace

Debuginfod::Debuginfod(const SearchPaths& paths, OpenFiles& files)
    : paths_(paths), files_(files), cache_(paths) {
  bool needs_signatures = false;
  for (const std::string& word : paths.debuginfod_urls) {
    if (absl::StartsWith(word, "ima:")) {
      needs_signatures = word == "ima:enforcing";
    } else {
      servers_.push_back({word, needs_signatures});
    }
  }
}

SharedElf Debuginfod::Fetch(const std::string& build_id, Kind kind) {
  if (servers_.empty()) return nullptr;
  const std::string item = build_id + (kind == Kind::kDebugInfo ? "/debuginfo" : "/executable");
  std::unique_lock<std::mutex> lock(mutex_);
  Slot& slot = slots_[item];
  lock.unlock();
  std::call_once(slot.once, [&] { slot.file = AskAll(build_id, item); });
  return slot.file;
}

SharedElf Debuginfod::AskAll(const std::string& build_id, const std::string& item) {
  for (const std::string& path : {cache_.PathOf(item), cache_.PathOf(kUnsigned + item)}) {
    SharedElf cached = files_.OpenIfThere(path).elf;
    if (cached != nullptr && !cached->is_cut_short() &&
        BuildIdMatches(build_id, cached->build_id())) {
      return cached;
    }
  }
  if (cache_.MissedLately(item)) return nullptr;
  size_t misses = 0;
  for (const Server& server : servers_) {
    if (StateOf(server.url).is_down) continue;
    const absl::StatusOr<SharedElf> file = Ask(server, build_id, item);
    if (file.ok() && *file != nullptr) return *file;
    if (file.ok()) {
      ++misses;
    } else {
      NoteFailure(server.url, file.status());
    }
  }
  if (misses == servers_.size()) cache_.NoteMiss(item);
  return nullptr;
}

// Null if the server does not have it.
absl::StatusOr<SharedElf> Debuginfod::Ask(const Server& server, const std::string& build_id,
                                          const std::string& item) {
  const std::string path = cache_.PathOf(server.needs_signatures ? kUnsigned + item : item);
  StagedFile download(path);
  HttpRequest request;
  request.url = UrlOf(server.url, item);
  request.allow_file = true;
  request.sink = &download;
  request.max_size = paths_.debuginfod_max_size;
  request.progress = [this](uint64_t received, uint64_t total) { ReportProgress(received, total); };
  HttpOptions options = paths_.debuginfod_http;
  if (!StateOf(server.url).problem.empty()) options.retries = 0;
  ASSIGN_OR_RETURN(const HttpReply reply, HttpClient(options).Send(request));
  const std::string url = DisplayUrl(request.url);
  if (reply.status == 404) return nullptr;
  if (!reply.ok()) return BadInput(url, reply.problem);

  absl::StatusOr<SharedElf> file = download.Open(url);
  if (HasReason(file.status(), kOutOfResources)) return file;
  if (!file.ok() || (*file)->is_cut_short()) return BadInput(url, "not a whole ELF file");
  if (!BuildIdMatches(build_id, (*file)->build_id())) {
    return BadInput(url, "the file is of another build");
  }
  const SharedElf kept = download.Commit() ? files_.OpenIfThere(path).elf : nullptr;
  return kept != nullptr ? kept : *file;
}

Debuginfod::ServerState Debuginfod::StateOf(const std::string& server) {
  const std::lock_guard<std::mutex> lock(mutex_);
  return states_[server];
}

void Debuginfod::NoteFailure(const std::string& server, const absl::Status& failure) {
  files_.NoteShortage(failure);
  // One slow or broken download does not show that the others would fail.
  const bool may_be_down = absl::IsUnavailable(failure) || absl::IsDeadlineExceeded(failure);
  const bool is_down = may_be_down && !IsReachable(server, paths_.debuginfod_http);
  const std::lock_guard<std::mutex> lock(mutex_);
  ServerState& state = states_[server];
  if (absl::IsDeadlineExceeded(failure)) ++state.stalls;
  state.is_down |= is_down || state.stalls == kMaxStalls;
  // The least, so that the order of the threads does not choose.
  if (state.problem.empty() || failure.message() < state.problem) {
    state.problem = std::string(failure.message());
  }
}

void Debuginfod::SetProgress(Progress progress) {
  const std::lock_guard<std::mutex> lock(mutex_);
  progress_ = std::move(progress);
}

void Debuginfod::ReportProgress(uint64_t received, uint64_t total) {
  const std::lock_guard<std::mutex> lock(mutex_);
  if (progress_) progress_(received, total);
}

std::vector<std::string> Debuginfod::TakeProblems() {
  const std::lock_guard<std::mutex> lock(mutex_);
  std::vector<std::string> lines;
  for (auto& [server, state] : states_) {
    if (state.problem.empty()) continue;
    lines.push_back(absl::StrCat(std::exchange(state.problem, ""), "; names may be missing"));
  }
  return lines;
}

}  // namespace profconv
