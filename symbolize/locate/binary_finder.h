#ifndef PROFCONV_SYMBOLIZE_LOCATE_BINARY_FINDER_H_
#define PROFCONV_SYMBOLIZE_LOCATE_BINARY_FINDER_H_

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <tuple>
#include <utility>

#include "absl/status/status.h"
#include "symbolize/binary_store.h"
#include "symbolize/failure.h"
#include "symbolize/kernel/kallsyms_files.h"
#include "symbolize/locate/binary.h"
#include "symbolize/locate/debug_files.h"
#include "symbolize/locate/live_system.h"
#include "symbolize/locate/objects/object_file.h"
#include "symbolize/locate/objects/open_files.h"
#include "symbolize/locate/paths.h"
#include "symbolize/locate/recorded_file.h"

namespace profconv {

// What shows that a file is the profiled one, from the weakest up.
enum class Evidence {
  kLayout,  // Its code has just the mapping's size, and the user offered it.
  kPath,    // It is at the recorded path, and the profile has neither a time nor an inode.
  kTimes,   // It was at the recorded path before the profile was made.
  kInode,
  kUsersWord,
  kBuildId,
};

// What a search gave. The pointers live as long as the finder.
struct FoundBinary {
  explicit operator bool() const { return binary != nullptr || foreign != nullptr; }

  const Binary* binary = nullptr;  // If it is ELF.
  Failure failure = {};            // Why nothing was found.
  Evidence evidence = Evidence::kLayout;
  SharedForeign foreign = nullptr;  // If it is not ELF.
  // Which of `foreign`. Null if the file is fat, and neither ID nor offset chooses.
  const ForeignFile::Image* image = nullptr;
  ObjectFile file = {};  // Of either kind.
  std::string recorded_path = {};

  std::string build_id() const;  // The file's own. May be empty.

  // Whether the recorded mapping can be one of the file's code; and whether it also ends where a
  // segment or the image does, which another build's seldom would. Without a size, any mapping can.
  bool Fits(const RecordedFile& recorded) const;
  bool FitsExactly(const RecordedFile& recorded) const;
};

// Decides which file is the profiled one. Threads may share it.
class BinaryFinder {
 public:
  explicit BinaryFinder(SearchPaths paths);
  ~BinaryFinder();

  const SearchPaths& paths() const { return paths_; }
  OpenFiles& files() { return files_; }
  DebugFiles& debug_files() { return debug_files_; }
  KallsymsFiles& kallsyms() { return kallsyms_; }

  // Whether all that the user named can be used.
  absl::Status CheckPaths();

  // The profiled file, verified by its build ID or else by inode, times and layout. The search for
  // each file is made once. It opens no debug file unless the binary itself is gone.
  FoundBinary Find(const RecordedFile& recorded);

  // A file as the one that was recorded, unverified.
  const Binary& Adopt(const SharedElf& file, const std::string& recorded_path);
  FoundBinary Adopt(const ObjectFile& file, const RecordedFile& recorded, Evidence evidence);

 private:
  struct Entry;
  using Key = std::tuple<std::string, std::string, uint64_t, uint64_t, int64_t, bool, bool, bool>;

  const Entry& SearchOnce(const RecordedFile& recorded);
  FoundBinary FindByName(const RecordedFile& recorded);

  const SearchPaths paths_;
  LiveProcesses processes_;
  OpenFiles files_;
  DebugFiles debug_files_;
  KallsymsFiles kallsyms_{paths_.kallsyms, paths_.perf_cache};

  std::mutex mutex_;  // For the maps, not their values.
  std::map<Key, std::unique_ptr<Entry>> entries_;
  std::map<std::pair<const ElfFile*, std::string>, std::unique_ptr<Binary>> adopted_;
};

BinaryFinder& FinderOf(BinaryStore& store);

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_LOCATE_BINARY_FINDER_H_
