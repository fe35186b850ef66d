#include "tests/support/temp_dir.h"

#include <fcntl.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/io/file.h"

namespace profconv {
namespace {

void Check(bool done, const std::string& path) {
  if (done) return;
  std::perror(path.c_str());
  std::abort();
}

}  // namespace

TempDir::TempDir() {
  const char* parent = std::getenv("TEST_TMPDIR");
  path_ = absl::StrCat(parent != nullptr ? parent : "/tmp", "/profconv-XXXXXX");
  Check(mkdtemp(path_.data()) != nullptr, path_);
}

TempDir::~TempDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TempDir::Path(absl::string_view name) const { return absl::StrCat(path_, "/", name); }

std::string TempDir::Write(absl::string_view name, absl::string_view content) const {
  std::string path = Path(name);
  std::filesystem::create_directories(std::filesystem::path(path).parent_path());
  const UniqueFd fd(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  Check(fd.valid() && WriteAll(fd.get(), path, content).ok(), path);
  return path;
}

std::string TempDir::Read(absl::string_view name) const { return ReadFileOrDie(Path(name)); }

std::vector<std::string> TempDir::List() const {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(path_)) {
    names.push_back(entry.path().filename());
  }
  std::sort(names.begin(), names.end());
  return names;
}

std::string ReadFileOrDie(const std::string& path) {
  absl::StatusOr<std::string> content = ReadRegularFile(path);
  Check(content.ok(), path);
  return *std::move(content);
}

}  // namespace profconv
