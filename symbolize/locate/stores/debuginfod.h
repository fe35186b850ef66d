#ifndef PROFCONV_SYMBOLIZE_LOCATE_STORES_DEBUGINFOD_H_
#define PROFCONV_SYMBOLIZE_LOCATE_STORES_DEBUGINFOD_H_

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
#include "symbolize/locate/objects/open_files.h"
#include "symbolize/locate/stores/debuginfod_cache.h"
#include "symbolize/native/elf/elf_file.h"

namespace profconv {

// Fetches files by build ID from the servers of SearchPaths, into the cache that gdb and other
// debuginfod clients share. Threads may share it.
class Debuginfod {
 public:
  enum class Kind { kDebugInfo, kExecutable };
  using Progress = std::function<void(uint64_t received, uint64_t total)>;

  Debuginfod(const SearchPaths& paths, OpenFiles& files);

  // The file from the first server that has a whole one with this ID, or null. The ID must be hex.
  // Each file is asked for once, and a server that no longer replies is not asked again.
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

  struct Server {
    std::string url;
    // After "ima:enforcing". Signatures are not checked here, so its files are cached apart, where
    // a client that does check them will not take them for checked.
    bool needs_signatures = false;
  };

  struct ServerState {
    std::string problem;  // A server that has one gets no retries.
    bool is_down = false;
    int stalls = 0;
  };

  // `item` is "BUILD_ID/KIND", in a URL as in the cache.
  SharedElf AskAll(const std::string& build_id, const std::string& item);
  absl::StatusOr<SharedElf> Ask(const Server& server, const std::string& build_id,
                                const std::string& item);
  ServerState StateOf(const std::string& server);
  void NoteFailure(const std::string& server, const absl::Status& failure);
  void ReportProgress(uint64_t received, uint64_t total);

  const SearchPaths& paths_;
  OpenFiles& files_;
  DebuginfodCache cache_;
  std::vector<Server> servers_;

  std::mutex mutex_;  // For all that follows, but not for the slots' content.
  std::map<std::string, Slot> slots_;
  std::map<std::string, ServerState> states_;
  Progress progress_;
};

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_LOCATE_STORES_DEBUGINFOD_H_
