#include "base/io/file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <functional>

#include "base/status.h"

namespace profconv {
namespace {

// Whether to repeat a failed read or write. Our parent may have left a descriptor non-blocking.
bool ShouldRetry(int fd, int16_t events) {
  if (errno != EAGAIN) return errno == EINTR;
  pollfd wanted = {fd, events, 0};
  return poll(&wanted, 1, -1) >= 0 || errno == EINTR;
}

}  // namespace

UniqueFd::~UniqueFd() {
  if (valid()) close(fd_);
}

absl::StatusOr<UniqueFd> OpenRegularFile(const std::string& path) {
  struct stat info = {};
  if (stat(path.c_str(), &info) != 0) return FileError(path, errno);
  if (!S_ISREG(info.st_mode)) return BadInput(path, "not a regular file");
  UniqueFd fd(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  if (!fd.valid() || fstat(fd.get(), &info) != 0) return FileError(path, errno);
  if (!S_ISREG(info.st_mode)) return BadInput(path, "was replaced while it was being opened");
  return fd;
}

absl::StatusOr<UniqueFd> OpenTemporaryFile() {
  const char* variable = std::getenv("TMPDIR");
  const std::string folder = variable != nullptr && *variable != '\0' ? variable : "/tmp";
  UniqueFd fd(open(folder.c_str(), O_RDWR | O_CLOEXEC | O_TMPFILE, 0600));
  if (fd.valid()) return fd;
  // Not every file system has O_TMPFILE.
  std::string path = folder + "/profconv-XXXXXX";
  fd = UniqueFd(mkostemp(path.data(), O_CLOEXEC));
  if (!fd.valid()) {
    return FileError(absl::StrCat("a temporary file in ", folder, " (set TMPDIR)"), errno);
  }
  unlink(path.c_str());
  return fd;
}

absl::StatusOr<size_t> ReadSome(int fd, absl::string_view name, char* buffer, size_t size) {
  while (true) {
    const ssize_t got = read(fd, buffer, size);
    if (got >= 0) return static_cast<size_t>(got);
    if (!ShouldRetry(fd, POLLIN)) return FileError(name, errno);
  }
}

absl::Status WriteAll(int fd, absl::string_view name, absl::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(fd, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (!ShouldRetry(fd, POLLOUT)) {
      return FileError(name, errno);
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> ReadRegularFile(const std::string& path) {
  ASSIGN_OR_RETURN(const UniqueFd fd, OpenRegularFile(path));
  std::string content;
  char buffer[1 << 16];
  while (true) {
    ASSIGN_OR_RETURN(const size_t got, ReadSome(fd.get(), path, buffer, sizeof buffer));
    if (got == 0) return content;
    content.append(buffer, got);
  }
}

absl::Status ShrankError(absl::string_view name) {
  return absl::AbortedError(
      absl::StrCat(name, ": shrank while it was being read; try again once it is complete"));
}

absl::StatusOr<std::unique_ptr<MappedFile>> MappedFile::Open(const std::string& path) {
  ASSIGN_OR_RETURN(const UniqueFd fd, OpenRegularFile(path));
  ASSIGN_OR_RETURN(std::unique_ptr<MappedFile> file, FromDescriptor(fd.get(), path));
  file->path_ = path;
  return file;
}

absl::StatusOr<std::unique_ptr<MappedFile>> MappedFile::FromDescriptor(int fd,
                                                                       absl::string_view name) {
  struct stat info = {};
  if (fstat(fd, &info) != 0) return FileError(name, errno);
  const auto size = static_cast<size_t>(info.st_size);
  void* start = size == 0 ? nullptr : mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fd, 0);
  if (start == MAP_FAILED) return FileError(name, errno);
  std::unique_ptr<MappedFile> file(new MappedFile({static_cast<const char*>(start), size}));
  file->inode_ = info.st_ino;
  return file;
}

absl::Status MappedFile::CheckNotShrunk() const {
  struct stat info = {};
  const bool has_shrunk = stat(path_.c_str(), &info) == 0 && info.st_ino == inode_ &&
                          static_cast<size_t>(info.st_size) < bytes_.size();
  return has_shrunk ? ShrankError(path_) : absl::OkStatus();
}

MappedFile::~MappedFile() {
  if (!bytes_.empty()) munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

void MappedFile::Evict(absl::string_view part) const {
  // On any other memory, the advice would erase the content.
  if (part.empty() || std::less()(part.begin(), bytes_.begin()) ||
      std::less()(bytes_.end(), part.end()))
    return;
  const size_t into_page = (part.data() - bytes_.data()) % static_cast<size_t>(getpagesize());
  madvise(const_cast<char*>(part.data()) - into_page, into_page + part.size(), MADV_DONTNEED);
}

}  // namespace profconv
