#include "symbolize/locate/live_system.h"

#include <elf.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/stat.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <set>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/io/file.h"
#include "base/text.h"
#include "symbolize/native/elf/elf_file.h"

namespace profconv {
namespace {

std::vector<int64_t> RunningPids() {
  std::vector<int64_t> pids;
  std::error_code error;
  for (std::filesystem::directory_iterator at("/proc", error), end; !error && at != end;
       at.increment(error)) {
    int64_t pid = 0;
    if (absl::SimpleAtoi(at->path().filename().string(), &pid)) pids.push_back(pid);
  }
  std::sort(pids.begin(), pids.end());
  return pids;
}

std::string ReadOrEmpty(const std::string& path) { return ReadRegularFile(path).value_or(""); }

// map_files has a range without the leading zeros that maps gives it.
std::string MapFileName(absl::string_view range) {
  const std::pair<absl::string_view, absl::string_view> ends = absl::StrSplit(range, '-');
  uint64_t start = 0;
  uint64_t limit = 0;
  if (!absl::SimpleHexAtoi(ends.first, &start) || !absl::SimpleHexAtoi(ends.second, &limit)) {
    return "";
  }
  return absl::StrCat(absl::Hex(start), "-", absl::Hex(limit));
}

}  // namespace

std::string OwnVdso() {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives the address as a number.
  const auto* header = reinterpret_cast<const ElfW(Ehdr)*>(getauxval(AT_SYSINFO_EHDR));
  if (header == nullptr) return "";
  // The section headers come last.
  return {reinterpret_cast<const char*>(header),
          header->e_shoff + size_t{header->e_shnum} * header->e_shentsize};
}

std::string BuildIdInSysfs(const std::string& path) {
  return BuildIdFromNotes(ReadOrEmpty(path), kHostByteOrder);
}

int64_t BootNanos() {
  const auto since = std::chrono::system_clock::now().time_since_epoch() -
                     std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::nanoseconds>(since).count();
}

std::optional<int64_t> InnerPid(int64_t pid) {
  const std::string status = ReadOrEmpty(absl::StrCat("/proc/", pid, "/status"));
  for (absl::string_view line : absl::StrSplit(status, '\n')) {
    int64_t inner = 0;
    if (absl::ConsumePrefix(&line, "NSpid:") &&
        absl::SimpleAtoi(line.substr(line.rfind('\t') + 1), &inner) && inner != pid) {
      return inner;
    }
  }
  return std::nullopt;
}

const std::vector<std::string>& LiveProcesses::ContainerRoots() {
  std::call_once(roots_once_, [&] {
    // A namespace may share our root folder and differ below it, and a chroot does the reverse.
    const auto identify = [](const std::string& process) {
      struct stat root = {};
      struct stat mounts = {};
      const bool ok = stat((process + "/root").c_str(), &root) == 0 &&
                      stat((process + "/ns/mnt").c_str(), &mounts) == 0;
      return ok ? std::optional(std::pair(root.st_ino, mounts.st_ino)) : std::nullopt;
    };
    std::set<std::optional<std::pair<ino_t, ino_t>>> seen = {std::nullopt, identify("/proc/self")};
    for (const int64_t pid : RunningPids()) {
      const std::string process = absl::StrCat("/proc/", pid);
      if (seen.insert(identify(process)).second) roots_.push_back(process + "/root");
    }
  });
  return roots_;
}

std::vector<std::string> LiveProcesses::DeletedFiles(absl::string_view path) {
  std::call_once(deleted_once_, [&] {
    for (const int64_t pid : RunningPids()) {
      const std::string process = absl::StrCat("/proc/", pid);
      const std::string maps = ReadOrEmpty(process + "/maps");
      for (absl::string_view line : absl::StrSplit(maps, '\n')) {
        if (!absl::ConsumeSuffix(&line, " (deleted)")) continue;
        const size_t rights = line.find(' ') + 1;
        const size_t name = line.find('/');
        if (name == absl::string_view::npos || line.substr(rights, 3) != "r-x") continue;
        std::vector<std::string>& ways = deleted_[ToValidUtf8(line.substr(name))];
        // map_files needs privilege, and exe serves only for the main program.
        ways.push_back(
            absl::StrCat(process, "/map_files/", MapFileName(line.substr(0, rights - 1))));
        ways.push_back(process + "/exe");
      }
    }
  });
  const auto found = deleted_.find(ToValidUtf8(path));
  return found == deleted_.end() ? std::vector<std::string>() : found->second;
}

}  // namespace profconv
