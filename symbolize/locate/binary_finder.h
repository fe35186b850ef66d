#ifndef PROFCONV_SYMBOLIZE_LOCATE_BINARY_FINDER_H_
#define PROFCONV_SYMBOLIZE_LOCATE_BINARY_FINDER_H_

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <tuple>

#include "absl/status/status.h"
#include "symbolize/binary_store.h"
#include "symbolize/failure.h"
#include "symbolize/kernel/kallsyms.h"
#include "symbolize/locate/binary.h"
#include "symbolize/locate/debug_files.h"
#include "symbolize/locate/live_system.h"
#include "symbolize/locate/paths.h"
#include "symbolize/locate/recorded_file.h"

namespace profconv {

struct FoundBinary {
  const Binary* binary = nullptr;  // It lives as long as the finder.
  Failure failure;                 // Why there is none.
  bool is_presumed = false;        // Its times and layout speak for it, but its inode does not.
};

// The inside of a BinaryStore. Threads may share it.
class BinaryFinder {
 public:
  explicit BinaryFinder(SearchPaths paths);
  ~BinaryFinder();

  const SearchPaths& paths() const { return paths_; }
  DebugFiles& debug_files() { return debug_files_; }
  LiveProcesses& processes() { return processes_; }

  // Whether all that the user named can be used.
  absl::Status CheckPaths();

  // The profiled file, verified by its build ID or else by inode, times and layout. The search for
  // each file is made once. It opens no debug file unless the binary itself is gone.
  FoundBinary Find(const RecordedFile& recorded);

  // A file as the binary that was at `recorded_path`, unverified.
  const Binary& Adopt(const SharedElf& file, const std::string& recorded_path);

  // SearchPaths::kallsyms and the running kernel's, each read once. The latter may be empty.
  absl::StatusOr<std::shared_ptr<const Kallsyms>> GivenKallsyms();
  std::shared_ptr<const Kallsyms> LiveKallsyms();

 private:
  class Search;
  struct Entry;
  using Key =
      std::tuple<std::string, std::string, uint64_t, uint64_t, int64_t, int64_t, bool, bool>;

  // One file is sought again as more becomes known of it: its recording's times, its build ID.
  absl::StatusOr<SharedElf> OpenOnce(const std::string& path);

  const SearchPaths paths_;
  LiveProcesses processes_;
  DebugFiles debug_files_;

  std::once_flag given_kallsyms_once_;
  absl::StatusOr<std::shared_ptr<const Kallsyms>> given_kallsyms_;
  std::once_flag live_kallsyms_once_;
  std::shared_ptr<const Kallsyms> live_kallsyms_;

  std::mutex mutex_;  // For the maps, not their values.
  std::map<Key, std::unique_ptr<Entry>> entries_;
  std::map<std::string, std::weak_ptr<const ElfFile>> opened_;
  std::map<std::pair<const ElfFile*, std::string>, std::unique_ptr<Binary>> adopted_;
};

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_LOCATE_BINARY_FINDER_H_
