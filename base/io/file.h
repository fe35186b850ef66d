#ifndef PROFCONV_BASE_IO_FILE_H_
#define PROFCONV_BASE_IO_FILE_H_

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace profconv {

// Owns a file descriptor.
class UniqueFd {
 public:
  UniqueFd() = default;
  explicit UniqueFd(int fd) : fd_(fd) {}
  UniqueFd(UniqueFd&& other) noexcept : fd_(other.Release()) {}
  UniqueFd& operator=(UniqueFd other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~UniqueFd();

  bool valid() const { return fd_ >= 0; }
  int get() const { return fd_; }
  int Release() { return std::exchange(fd_, -1); }

 private:
  int fd_ = -1;
};

// Opens a path that came from data, not from the user. Anything but a regular file is refused
// without being opened, so a FIFO cannot hang us and a device cannot act.
absl::StatusOr<UniqueFd> OpenRegularFile(const std::string& path);

// A new file without a name, in $TMPDIR or /tmp, open for reading and writing.
absl::StatusOr<UniqueFd> OpenTemporaryFile();

// Reads up to `size` bytes, and gives 0 only at the end. `name` is for messages.
absl::StatusOr<size_t> ReadSome(int fd, absl::string_view name, char* buffer, size_t size);

absl::Status WriteAll(int fd, absl::string_view name, absl::string_view bytes);

// The content of a regular file, also of one in /proc, which cannot be mapped.
absl::StatusOr<std::string> ReadRegularFile(const std::string& path);

absl::Status ShrankError(absl::string_view name);

// A regular file, mapped read-only. Threads may share it.
//
// If the file shrinks meanwhile, touching the lost pages raises SIGBUS, which the filters report.
// The rest of its new last page reads as zeros, so call CheckNotShrunk after the last use.
class MappedFile {
 public:
  static absl::StatusOr<std::unique_ptr<MappedFile>> Open(const std::string& path);
  static absl::StatusOr<std::unique_ptr<MappedFile>> FromDescriptor(int fd, absl::string_view name);

  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  absl::string_view bytes() const { return bytes_; }

  // Fails if the file that Open mapped has become shorter.
  absl::Status CheckNotShrunk() const;

  // Takes a part of bytes() out of the process's memory. It stays readable.
  void Evict(absl::string_view part) const;

 private:
  explicit MappedFile(absl::string_view bytes) : bytes_(bytes) {}

  absl::string_view bytes_;
  std::string path_;  // It keeps no descriptor, since a profile may have thousands of binaries.
  uint64_t inode_ = 0;
};

}  // namespace profconv

#endif  // PROFCONV_BASE_IO_FILE_H_
