#ifndef PROFCONV_SYMBOLIZE_LOCATE_DEBUGINFOD_H_
#define PROFCONV_SYMBOLIZE_LOCATE_DEBUGINFOD_H_

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "symbolize/binary_store.h"
#include "symbolize/native/elf/elf_file.h"

namespace profconv {

// Fetches files by build ID from the servers of SearchPaths, into the cache that gdb and other
// debuginfod clients share. Threads may share it.
class Debuginfod {
 public:
  enum class Kind { kDebugInfo, kExecutable };
  using Progress = std::function<void(uint64_t received, uint64_t total)>;

  explicit Debuginfod(const SearchPaths& paths) : paths_(paths) {}

  // The file from the first server that has a whole one with this ID, or null. The ID must be hex.
  // Each file is asked for once, and a server that fails is not asked again.
  SharedElf Fetch(const std::string& build_id, Kind kind);

  // Downloads call it, one at a time. It may be empty.
  void SetProgress(Progress progress);

  // One line for each server that has failed, or sent something useless, since the last call.
  std::vector<std::string> TakeProblems();

 private:
  struct Slot {
    std::once_flag once;
    SharedElf file;
  };

  // `item` is "BUILD_ID/KIND", in a URL as in the cache.
  SharedElf AskAll(const std::string& build_id, const std::string& item);
  absl::StatusOr<SharedElf> Ask(const std::string& server, const std::string& build_id,
                                const std::string& item);
  bool MissedLately(const std::string& item);
  void ReportProgress(uint64_t received, uint64_t total);

  const SearchPaths& paths_;
  std::once_flag servers_noted_once_;

  std::mutex mutex_;  // For all that follows, but not for the slots' content.
  std::map<std::string, Slot> slots_;
  std::map<std::string, std::string> problems_;  // By server.
  std::vector<std::string> dead_servers_;
  Progress progress_;
};

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_LOCATE_DEBUGINFOD_H_
