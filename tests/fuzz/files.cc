#include "tests/fuzz/files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "base/path.h"

namespace profconv::fuzz {
namespace {

const Files* only_files = nullptr;

const std::string* Find(absl::string_view path) {
  const auto found = only_files->find(std::string(BaseName(path)));
  errno = ENOENT;
  return found == only_files->end() || found->first.empty() ? nullptr : &found->second;
}

int OpenInMemory(absl::string_view content) {
  const int fd = memfd_create("fuzz", MFD_CLOEXEC);
  if (pwrite(fd, content.data(), content.size(), 0) < 0) std::abort();
  return fd;
}

}  // namespace

Files Unpack(absl::string_view bytes) {
  constexpr absl::string_view kBefore = "\n==> ";
  constexpr absl::string_view kAfter = " <==\n";
  Files files;
  for (std::string name;;) {
    const size_t start = bytes.find(kBefore);
    const size_t end = start == bytes.npos ? start : bytes.find(kAfter, start + kBefore.size());
    // A new string has no spare room to hide a read past its end.
    files.emplace(name, std::string(end == bytes.npos ? bytes : bytes.substr(0, start)));
    if (end == bytes.npos) return files;
    name = std::string(bytes.substr(0, end).substr(start + kBefore.size()));
    bytes.remove_prefix(end + kAfter.size());
  }
}

OnlyFiles::OnlyFiles(const Files& files) { only_files = &files; }
OnlyFiles::~OnlyFiles() { only_files = nullptr; }

// The linker's --wrap sends the program's calls here.
extern "C" {

int __real_open(const char* path, int flags, mode_t mode);
int __real_stat(const char* path, struct stat* info);

int __wrap_open(const char* path, int flags, mode_t mode) {
  if (only_files == nullptr) return __real_open(path, flags, mode);
  if ((flags & O_TMPFILE) == O_TMPFILE) return OpenInMemory("");
  const std::string* content = Find(path);
  return content == nullptr ? -1 : OpenInMemory(*content);
}

int __wrap_stat(const char* path, struct stat* info) {
  if (only_files == nullptr) return __real_stat(path, info);
  *info = {};
  info->st_mode = S_IFREG;
  const std::string* content = Find(path);
  if (content == nullptr) return -1;
  info->st_size = static_cast<off_t>(content->size());
  return 0;
}
}

}  // namespace profconv::fuzz
