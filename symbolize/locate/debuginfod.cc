#include "symbolize/locate/debuginfod.h"

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <filesystem>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "base/http/http.h"
#include "base/http/url.h"
#include "base/io/file.h"
#include "base/output.h"
#include "base/status.h"

namespace profconv {
namespace {

namespace fs = std::filesystem;

constexpr int kUsualMissSeconds = 600;

// Our own addition to the cache: which servers the recorded misses are about.
constexpr char kServersFile[] = "/profconv_servers";

absl::StatusOr<std::unique_ptr<Output>> CreateWithFolders(const std::string& path) {
  std::error_code ignored;
  fs::create_directories(fs::path(path).parent_path(), ignored);
  fs::remove(path, ignored);
  return Output::Open(path, Output::IfExists::kReplace);
}

// A cache that cannot be written only costs time.
void TryToWrite(const std::string& path, absl::string_view content) {
  const absl::StatusOr<std::unique_ptr<Output>> output = CreateWithFolders(path);
  if (output.ok() && (*output)->Write(content).ok()) (*output)->Commit().IgnoreError();
}

// A file on its way into the cache, which it enters only once it is verified. Where there is no
// cache, or it is read-only, the file stays in memory.
class Download {
 public:
  Download(const std::string& cache, const std::string& item)
      : target_(absl::StrCat(cache, "/", item)), staged_(absl::StrCat(target_, ".", gettid())) {
    if (cache.empty()) return;
    absl::StatusOr<std::unique_ptr<Output>> output = CreateWithFolders(staged_);
    if (output.ok()) output_ = *std::move(output);
  }
  Download(const Download&) = delete;
  Download& operator=(const Download&) = delete;
  ~Download() {
    if (output_ != nullptr) unlink(staged_.c_str());
  }

  Sink* sink() { return output_ != nullptr ? static_cast<Sink*>(output_.get()) : &memory_; }

  absl::StatusOr<SharedElf> Finish(const std::string& url, const std::string& build_id) {
    if (output_ != nullptr) RETURN_IF_ERROR(output_->Commit());
    absl::StatusOr<std::unique_ptr<ElfFile>> file =
        output_ != nullptr ? ElfFile::Open(staged_) : ElfFile::FromBytes(memory_.bytes(), url);
    if (!file.ok() || (*file)->is_cut_short()) return BadInput(url, "not a whole ELF file");
    if (!BuildIdMatches(build_id, (*file)->build_id())) {
      return BadInput(url, "the file is of another build");
    }
    if (output_ != nullptr && std::rename(staged_.c_str(), target_.c_str()) == 0) {
      return ElfFile::Open(target_);
    }
    return file;
  }

 private:
  std::string target_;
  std::string staged_;
  std::unique_ptr<Output> output_;
  StringSink memory_;
};

// Whether a server that failed so would fail for any file.
bool IsDown(const absl::Status& status) {
  return !absl::IsInvalidArgument(status) && !absl::IsResourceExhausted(status);
}

}  // namespace

SharedElf Debuginfod::Fetch(const std::string& build_id, Kind kind) {
  if (paths_.debuginfod_urls.empty()) return nullptr;
  const std::string item = build_id + (kind == Kind::kDebugInfo ? "/debuginfo" : "/executable");
  std::unique_lock<std::mutex> lock(mutex_);
  Slot& slot = slots_[item];
  lock.unlock();
  std::call_once(slot.once, [&] { slot.file = AskAll(build_id, item); });
  return slot.file;
}

SharedElf Debuginfod::AskAll(const std::string& build_id, const std::string& item) {
  const std::string& cache = paths_.debuginfod_cache;
  const std::string cached = absl::StrCat(cache, "/", item);
  if (!cache.empty()) {
    absl::StatusOr<std::unique_ptr<ElfFile>> file = ElfFile::Open(cached);
    if (file.ok() && !(*file)->is_cut_short() && BuildIdMatches(build_id, (*file)->build_id())) {
      return *std::move(file);
    }
    if (MissedLately(item)) return nullptr;
  }
  size_t misses = 0;
  for (const std::string& server : paths_.debuginfod_urls) {
    std::unique_lock<std::mutex> lock(mutex_);
    if (absl::c_linear_search(dead_servers_, server)) continue;
    lock.unlock();
    const absl::StatusOr<SharedElf> file = Ask(server, build_id, item);
    if (file.ok() && *file != nullptr) return *file;
    misses += file.ok() ? 1 : 0;
    if (file.ok()) continue;
    lock.lock();
    if (IsDown(file.status())) dead_servers_.push_back(server);
    // The least, so that the order of the threads does not choose.
    std::string& problem = problems_[server];
    if (problem.empty() || file.status().message() < problem) {
      problem = std::string(file.status().message());
    }
  }
  if (!cache.empty() && misses == paths_.debuginfod_urls.size()) TryToWrite(cached, "");
  return nullptr;
}

// Null if the server does not have it.
absl::StatusOr<SharedElf> Debuginfod::Ask(const std::string& server, const std::string& build_id,
                                          const std::string& item) {
  Download download(paths_.debuginfod_cache, item);
  HttpRequest request;
  request.url = absl::StrCat(absl::StripSuffix(server, "/"), "/buildid/", item);
  request.allow_file = true;
  request.sink = download.sink();
  request.max_size = paths_.debuginfod_max_size;
  request.progress = [this](uint64_t received, uint64_t total) { ReportProgress(received, total); };
  const absl::StatusOr<HttpReply> reply = HttpClient(paths_.debuginfod_http).Send(request);
  const std::string url = DisplayUrl(request.url);
  if (reply.ok() && reply->status == 404) return nullptr;
  if (reply.ok() && reply->ok()) return download.Finish(url, build_id);
  if (reply.ok()) {
    const std::string problem = absl::StrCat(DisplayUrl(server), ": ", reply->problem);
    // A server answers 500 or 406 for one file that it cannot extract, or that is too large.
    const bool is_about_file = reply->status == 500 || reply->status == 406;
    return is_about_file ? absl::InvalidArgumentError(problem) : absl::UnavailableError(problem);
  }
  if (!IsDown(reply.status())) return reply.status();
  absl::string_view problem = reply.status().message();
  absl::ConsumePrefix(&problem, url + ": ");
  return absl::UnavailableError(absl::StrCat(DisplayUrl(server), ": ", problem));
}

// Clients note a miss as an empty file, which counts for as long as "cache_miss_s" says. Here it
// also ends when the list of servers changes, since that is how a user mends a miss.
bool Debuginfod::MissedLately(const std::string& item) {
  const std::string& cache = paths_.debuginfod_cache;
  bool is_first_use = false;
  std::call_once(servers_noted_once_, [&] {
    const std::string servers =
        absl::StrJoin(paths_.debuginfod_urls, "\n",
                      [](std::string* out, const std::string& url) { *out += DisplayUrl(url); });
    is_first_use = ReadRegularFile(cache + kServersFile).value_or("") != servers;
    if (is_first_use) TryToWrite(cache + kServersFile, servers);
  });
  const std::string marker = absl::StrCat(cache, "/", item);
  std::error_code error;
  if (is_first_use || fs::file_size(marker, error) != 0) return false;
  int seconds = 0;
  if (!absl::SimpleAtoi(ReadRegularFile(cache + "/cache_miss_s").value_or(""), &seconds)) {
    seconds = kUsualMissSeconds;
  }
  const fs::file_time_type missed = fs::last_write_time(marker, error);
  return !error && missed >= fs::last_write_time(cache + kServersFile, error) &&
         fs::file_time_type::clock::now() < missed + std::chrono::seconds(seconds);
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
  for (const auto& [server, problem] : std::exchange(problems_, {})) {
    lines.push_back(absl::StrCat(problem, "; names may be missing (see DEBUGINFOD_URLS)"));
  }
  return lines;
}

}  // namespace profconv
