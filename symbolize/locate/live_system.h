#ifndef PROFCONV_SYMBOLIZE_LOCATE_LIVE_SYSTEM_H_
#define PROFCONV_SYMBOLIZE_LOCATE_LIVE_SYSTEM_H_

// What the running system can tell of the code that it runs.

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace profconv {

// The image of this process's vdso, or empty.
std::string OwnVdso();

// The build ID in a file of ELF notes under /sys, or empty.
std::string BuildIdInSysfs(const std::string& path);

// When the monotonic clock began, in nanoseconds since 1970.
int64_t BootNanos();

// What a running process calls itself in its own container, if that is not `pid`.
std::optional<int64_t> InnerPid(int64_t pid);

// Ways to the files of running processes. Each list is made once, and threads may share them.
class LiveProcesses {
 public:
  // "/proc/PID/root" for one process of each root folder other than ours.
  const std::vector<std::string>& ContainerRoots();

  // Paths under /proc that may still open a deleted file that was at `path`.
  std::vector<std::string> DeletedFiles(absl::string_view path);

 private:
  std::once_flag roots_once_;
  std::vector<std::string> roots_;
  std::once_flag deleted_once_;
  std::map<std::string, std::vector<std::string>> deleted_;
};

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_LOCATE_LIVE_SYSTEM_H_
