#include "symbolize/binary_store.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "base/io/file.h"
#include "symbolize/locate/binary_finder.h"

namespace profconv {
namespace {

std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// A negative number counts as 0.
template <typename Number>
Number NumberVariable(const char* name, Number otherwise) {
  Number number = 0;
  return absl::SimpleAtoi(Variable(name), &number) ? std::max<Number>(number, 0) : otherwise;
}

std::string DebuginfodCachePath(const std::string& home) {
  if (std::string given = Variable("DEBUGINFOD_CACHE_PATH"); !given.empty()) return given;
  std::string old = home + "/.debuginfod_client_cache";
  if (!home.empty() && access(old.c_str(), F_OK) == 0) return old;
  std::string caches = Variable("XDG_CACHE_HOME");
  if (caches.empty() && !home.empty()) caches = home + "/.cache";
  return caches.empty() ? "" : caches + "/debuginfod_client";
}

// The variables of debuginfod-client-config(7).
void ReadDebuginfodSettings(SearchPaths& paths) {
  paths.debuginfod_urls =
      absl::StrSplit(Variable("DEBUGINFOD_URLS"), absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty());
  HttpOptions& http = paths.debuginfod_http;
  http.stall_timeout = std::chrono::seconds(NumberVariable("DEBUGINFOD_TIMEOUT", 90));
  if (http.stall_timeout.count() > 0) {
    http.connect_timeout = std::min(http.connect_timeout, http.stall_timeout);
  }
  http.timeout = std::chrono::seconds(NumberVariable("DEBUGINFOD_MAXTIME", 0));
  http.retries = NumberVariable("DEBUGINFOD_RETRY_LIMIT", 2);
  if (const auto size = NumberVariable<int64_t>("DEBUGINFOD_MAXSIZE", 0); size > 0) {
    paths.debuginfod_max_size = size;
  }
  const std::string headers = ReadRegularFile(Variable("DEBUGINFOD_HEADERS_FILE")).value_or("");
  for (const absl::string_view line : absl::StrSplit(headers, '\n', absl::SkipWhitespace())) {
    // As for elfutils, a line that is no "Name: value" is a comment.
    const absl::string_view header = absl::StripAsciiWhitespace(line);
    const size_t colon = header.find(':');
    if (colon > 0 && colon < header.find_first_of("# \t")) http.headers.emplace_back(header);
  }
}

}  // namespace

SearchPaths SearchPaths::FromEnvironment() {
  SearchPaths paths;
  const std::string home = Variable("HOME");
  paths.perf_cache = Variable("PERF_BUILDID_DIR");
  if (paths.perf_cache.empty() && !home.empty()) paths.perf_cache = home + "/.debug";
  paths.debuginfod_cache = DebuginfodCachePath(home);
  ReadDebuginfodSettings(paths);
  return paths;
}

BinaryStore::BinaryStore(SearchPaths paths)
    : finder_(std::make_unique<BinaryFinder>(std::move(paths))) {}
BinaryStore::~BinaryStore() = default;

const SearchPaths& BinaryStore::paths() const { return finder_->paths(); }
absl::Status BinaryStore::CheckPaths() { return finder_->CheckPaths(); }
void BinaryStore::PreloadKernelSymbols() { finder_->kallsyms().Preload(); }
FoundBinary BinaryStore::Find(const RecordedFile& recorded) { return finder_->Find(recorded); }

BinaryFinder& FinderOf(BinaryStore& store) { return *store.finder_; }

}  // namespace profconv
