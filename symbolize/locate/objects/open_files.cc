#include "symbolize/locate/objects/open_files.h"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <iterator>
#include <optional>
#include <utility>

#include "base/io/file.h"
#include "base/reason.h"
#include "base/status.h"

namespace profconv {

absl::StatusOr<ObjectFile> OpenFiles::Open(const std::string& path) {
  std::unique_lock<std::mutex> lock(mutex_);
  if (const auto known = opened_.find(path); known != opened_.end()) {
    ObjectFile file = {known->second.elf.lock(), known->second.foreign.lock()};
    if (file) return file;
  }
  Opened opened;
  absl::StatusOr<ObjectFile> file = OpenAnew(path, opened);
  if (file.ok()) {
    Opened& known = opened_[path];
    const uint64_t earlier_size = known.inode == opened.inode ? known.size : 0;
    known = {file->elf, file->foreign, opened.inode,
             std::max<uint64_t>(earlier_size, file->bytes().size())};
  }
  lock.unlock();
  NoteShortage(file.status());
  return file;
}

absl::StatusOr<ObjectFile> OpenFiles::OpenAnew(const std::string& path, Opened& opened) {
  if (std::optional<absl::StatusOr<std::string>> member = tarballs_.Read(path)) {
    ASSIGN_OR_RETURN(std::string bytes, *std::move(member));
    return ObjectFile::FromBytes(std::move(bytes), path);
  }
  // Most candidates do not exist, and this is then the only system call.
  struct stat info = {};
  if (stat(path.c_str(), &info) != 0) return FileError(path, errno);
  opened.inode = info.st_ino;
  return ObjectFile::Open(path);
}

void OpenFiles::NoteShortage(const absl::Status& status) {
  if (status.ok() || !HasReason(status, kOutOfResources)) return;
  const std::lock_guard<std::mutex> lock(mutex_);
  trouble_.Update(status);
}

absl::Status OpenFiles::Check() {
  const std::lock_guard<std::mutex> lock(mutex_);
  for (auto at = opened_.begin(); at != opened_.end();) {
    const auto& [path, opened] = *at;
    struct stat info = {};
    if (stat(path.c_str(), &info) == 0 && info.st_ino == opened.inode &&
        static_cast<uint64_t>(info.st_size) < opened.size) {
      trouble_.Update(ShrankError(path));
    }
    at = opened.elf.expired() && opened.foreign.expired() ? opened_.erase(at) : std::next(at);
  }
  return trouble_;
}

}  // namespace profconv
