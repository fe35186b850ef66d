#include "symbolize/locate/stores/debuginfod_cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <filesystem>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/http/url.h"

namespace profconv {
namespace {

namespace fs = std::filesystem;

constexpr int kUsualMissSeconds = 600;

// Our own addition to the cache: which servers the recorded misses are about.
constexpr char kServersItem[] = "profconv_servers";

void MakeFoldersFor(const std::string& path) {
  for (size_t end = path.find('/', 1); end != std::string::npos; end = path.find('/', end + 1)) {
    mkdir(path.substr(0, end).c_str(), S_IRWXU);
  }
}

void TryToWrite(const std::string& path, absl::string_view content) {
  StagedFile file(path);
  if (file.Write(content).ok()) file.Commit();
}

}  // namespace

std::string DebuginfodCache::PathOf(const std::string& item) const {
  return paths_.debuginfod_cache.empty() ? "" : absl::StrCat(paths_.debuginfod_cache, "/", item);
}

// Clients note a miss as an empty file, which counts for as long as "cache_miss_s" says. Here it
// also ends when the list of servers changes, since that is how a user mends a miss.
bool DebuginfodCache::MissedLately(const std::string& item) {
  if (paths_.debuginfod_cache.empty()) return false;
  bool is_first_use = false;
  std::call_once(servers_noted_once_, [&] {
    const std::string servers =
        absl::StrJoin(paths_.debuginfod_urls, "\n",
                      [](std::string* out, const std::string& url) { *out += DisplayUrl(url); });
    is_first_use = ReadRegularFile(PathOf(kServersItem)).value_or("") != servers;
    if (is_first_use) TryToWrite(PathOf(kServersItem), servers);
  });
  std::error_code error;
  if (is_first_use || fs::file_size(PathOf(item), error) != 0) return false;
  int seconds = 0;
  if (!absl::SimpleAtoi(ReadRegularFile(PathOf("cache_miss_s")).value_or(""), &seconds)) {
    seconds = kUsualMissSeconds;
  }
  const fs::file_time_type missed = fs::last_write_time(PathOf(item), error);
  return !error && missed >= fs::last_write_time(PathOf(kServersItem), error) &&
         fs::file_time_type::clock::now() < missed + std::chrono::seconds(seconds);
}

void DebuginfodCache::NoteMiss(const std::string& item) const { TryToWrite(PathOf(item), ""); }

StagedFile::StagedFile(std::string target)
    : target_(std::move(target)), staged_(absl::StrCat(target_, ".", gettid())) {
  if (target_.empty()) return;
  MakeFoldersFor(staged_);
  unlink(staged_.c_str());
  fd_ = UniqueFd(open(staged_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR));
}

StagedFile::~StagedFile() {
  if (fd_.valid()) unlink(staged_.c_str());
}

absl::Status StagedFile::Write(absl::string_view bytes) {
  if (fd_.valid()) return WriteAll(fd_.get(), target_, bytes);
  absl::StrAppend(&memory_, bytes);
  return absl::OkStatus();
}

absl::StatusOr<SharedElf> StagedFile::Open(const std::string& name) {
  return fd_.valid() ? ElfFile::Open(staged_) : ElfFile::FromBytes(std::move(memory_), name);
}

bool StagedFile::Commit() {
  return fd_.valid() && std::rename(staged_.c_str(), target_.c_str()) == 0;
}

}  // namespace profconv
