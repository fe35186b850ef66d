#ifndef PROFCONV_SYMBOLIZE_LOCATE_OBJECTS_OPEN_FILES_H_
#define PROFCONV_SYMBOLIZE_LOCATE_OBJECTS_OPEN_FILES_H_

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "symbolize/locate/objects/object_file.h"
#include "symbolize/locate/objects/tarballs.h"

namespace profconv {

// Opens the candidates of a search, and remembers what must not pass for a missing file. A file
// that is still open is not opened again. Threads may share it.
class OpenFiles {
 public:
  explicit OpenFiles(const std::vector<std::string>& debug_dirs) : tarballs_(debug_dirs) {}

  Tarballs& tarballs() { return tarballs_; }

  absl::StatusOr<ObjectFile> Open(const std::string& path);
  ObjectFile OpenIfThere(const std::string& path) { return Open(path).value_or(ObjectFile()); }

  // Keeps `status` for Check if it is a shortage (kOutOfResources).
  void NoteShortage(const absl::Status& status);

  // Fails if what was read so far cannot be trusted: a search ran out of descriptors or address
  // space, or a file has shrunk since it was mapped.
  absl::Status Check();

 private:
  struct Opened {
    std::weak_ptr<const ElfFile> elf;
    std::weak_ptr<const ForeignFile> foreign;
    uint64_t inode = 0;  // 0 if it is in memory.
    uint64_t size = 0;
  };

  absl::StatusOr<ObjectFile> OpenAnew(const std::string& path, Opened& opened);

  Tarballs tarballs_;
  std::mutex mutex_;
  std::map<std::string, Opened> opened_;
  absl::Status trouble_;  // It lasts, since the searches that it spoiled are not made again.
};

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_LOCATE_OBJECTS_OPEN_FILES_H_
