#include "base/output.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <optional>
#include <tuple>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "base/io/file.h"
#include "base/path.h"
#include "base/status.h"

namespace profconv {
namespace {

constexpr int kMaxLinks = 40;

absl::Status ExistsError(absl::string_view path) {
  return absl::AlreadyExistsError(absl::StrCat(path, ": the file exists"));
}

// The descriptor of this process that a path names.
std::optional<int> NamedDescriptor(absl::string_view path) {
  if (path == "-" || path == "/dev/stdout") return STDOUT_FILENO;
  if (path == "/dev/stderr") return STDERR_FILENO;
  int fd = 0;
  const bool named =
      absl::ConsumePrefix(&path, "/dev/fd/") || absl::ConsumePrefix(&path, "/proc/self/fd/");
  return named && absl::SimpleAtoi(path, &fd) ? std::optional(fd) : std::nullopt;
}

// Unlike realpath, this also follows a link to a file that does not exist yet.
std::string FollowLinks(std::string path) {
  char target[PATH_MAX];
  for (int hop = 0; hop < kMaxLinks && !NamedDescriptor(path); ++hop) {
    const ssize_t size = readlink(path.c_str(), target, sizeof target);
    if (size <= 0) break;
    path =
        absl::StrCat(target[0] == '/' ? "" : FolderPrefix(path), absl::string_view(target, size));
  }
  return path;
}

// Writes straight to a descriptor. A regular file that was empty is emptied again on failure.
class DirectOutput : public Output {
 public:
  DirectOutput(UniqueFd fd, std::string name) : fd_(std::move(fd)), name_(std::move(name)) {}
  ~DirectOutput() override { DirectOutput::Abandon(); }

  absl::Status Write(absl::string_view bytes) override {
    if (!std::exchange(started_, true)) {
      struct stat info = {};
      undoable_ = fstat(fd_.get(), &info) == 0 && S_ISREG(info.st_mode) && info.st_size == 0;
    }
    return WriteAll(fd_.get(), name_, bytes);
  }

  absl::Status Commit() override {
    // Closing is when a network file system reports a full disk.
    if (close(dup(fd_.get())) != 0 && errno != EINTR) return FileError(name_, errno);
    undoable_ = false;
    return absl::OkStatus();
  }

  void Abandon() override {
    if (!undoable_.exchange(false)) return;
    // Under a signal handler another thread may still be writing, so that is diverted first.
    const UniqueFd file(dup(fd_.get()));
    const UniqueFd nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
    dup3(nowhere.get(), fd_.get(), O_CLOEXEC);
    if (ftruncate(file.get(), 0) == 0) lseek(file.get(), 0, SEEK_SET);
  }

  bool is_terminal() const override { return isatty(fd_.get()) != 0; }

 private:
  UniqueFd fd_;
  std::string name_;
  bool started_ = false;
  std::atomic<bool> undoable_ = false;
};

// Writes a new file beside the target and renames it. Where the file system can, the new file has
// no name until then, so that even SIGKILL leaves nothing.
class RenamedOutput : public Output {
 public:
  RenamedOutput(std::string target, std::string name, IfExists if_exists)
      : target_(std::move(target)), name_(std::move(name)), if_exists_(if_exists) {}
  ~RenamedOutput() override { RenamedOutput::Abandon(); }

  absl::Status Create() {
    const std::string folder = absl::StrCat(FolderPrefix(target_), ".");
    // The thread and this object's address make the name unique among live writers.
    staged_ = absl::StrCat(folder, "profconv-", gettid(), "-",
                           absl::Hex(reinterpret_cast<uintptr_t>(this)));
    if (access("/proc/self/fd", X_OK) == 0) {
      fd_ = UniqueFd(open(folder.c_str(), O_WRONLY | O_CLOEXEC | O_TMPFILE, 0666));
    }
    if (!fd_.valid()) {
      fd_ = UniqueFd(open(staged_.c_str(), O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, 0666));
      has_name_ = fd_.valid();
    }
    return fd_.valid() ? absl::OkStatus() : FileError(name_, errno);
  }

  absl::Status Write(absl::string_view bytes) override { return WriteAll(fd_.get(), name_, bytes); }

  absl::Status Commit() override {
    if (struct stat old = {}; stat(target_.c_str(), &old) == 0) {
      if (if_exists_ == IfExists::kFail) return ExistsError(name_);
      // Only root may give a file away, and some file systems have no modes.
      std::ignore = fchown(fd_.get(), -1, old.st_gid);
      std::ignore = fchown(fd_.get(), old.st_uid, -1);
      fchmod(fd_.get(), old.st_mode & 07777);
    }
    if (!has_name_.exchange(true)) {
      const std::string self = absl::StrCat("/proc/self/fd/", fd_.get());
      if (linkat(AT_FDCWD, self.c_str(), AT_FDCWD, staged_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
        return FileError(name_, errno);
      }
    }
    if (close(fd_.Release()) != 0 || std::rename(staged_.c_str(), target_.c_str()) != 0) {
      return FileError(name_, errno);
    }
    has_name_ = false;
    return absl::OkStatus();
  }

  void Abandon() override {
    if (has_name_.exchange(false)) unlink(staged_.c_str());
  }

  bool is_terminal() const override { return false; }

 private:
  std::string target_;
  std::string name_;
  IfExists if_exists_;
  std::string staged_;
  UniqueFd fd_;
  std::atomic<bool> has_name_ = false;
};

absl::StatusOr<std::unique_ptr<Output>> Direct(int fd, const std::string& name) {
  if (fd < 0) return FileError(name, errno);
  return std::make_unique<DirectOutput>(UniqueFd(fd), name);
}

}  // namespace

absl::StatusOr<std::unique_ptr<Output>> Output::Open(const std::string& path, IfExists if_exists) {
  const std::string target = FollowLinks(path);
  if (const std::optional<int> fd = NamedDescriptor(target)) {
    const std::string name = path == "-" ? "standard output" : path;
    return Direct(fcntl(*fd, F_DUPFD_CLOEXEC, 0), name);
  }
  if (struct stat info = {}; stat(path.c_str(), &info) == 0) {
    if (S_ISREG(info.st_mode) && if_exists == IfExists::kFail) return ExistsError(path);
    if (!S_ISREG(info.st_mode) || info.st_size == 0) {
      return Direct(open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY), path);
    }
  } else if (errno != ENOENT) {
    return FileError(path, errno);
  }
  auto output = std::make_unique<RenamedOutput>(target, path, if_exists);
  RETURN_IF_ERROR(output->Create());
  return output;
}

}  // namespace profconv
