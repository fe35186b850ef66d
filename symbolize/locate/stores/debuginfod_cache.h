#ifndef PROFCONV_SYMBOLIZE_LOCATE_STORES_DEBUGINFOD_CACHE_H_
#define PROFCONV_SYMBOLIZE_LOCATE_STORES_DEBUGINFOD_CACHE_H_

#include <mutex>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/io/file.h"
#include "base/sink.h"
#include "symbolize/binary_store.h"
#include "symbolize/native/elf/elf_file.h"

namespace profconv {

// The folder that gdb and the other debuginfod clients share. As with them, only its owner can read
// it, since a server may have asked for credentials. An item is "BUILD_ID/KIND". A cache that
// cannot be written only costs time. Threads may share it.
class DebuginfodCache {
 public:
  explicit DebuginfodCache(const SearchPaths& paths) : paths_(paths) {}

  // Empty if there is no cache.
  std::string PathOf(const std::string& item) const;

  // Whether no server had the item a short while ago.
  bool MissedLately(const std::string& item);
  void NoteMiss(const std::string& item) const;

 private:
  const SearchPaths& paths_;
  std::once_flag servers_noted_once_;
};

// A file on its way to `target` in the cache. If that is empty or cannot be written, the bytes stay
// in memory.
class StagedFile : public Sink {
 public:
  explicit StagedFile(std::string target);
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile() override;

  absl::Status Write(absl::string_view bytes) override;

  // What was written. `name` is for messages.
  absl::StatusOr<SharedElf> Open(const std::string& name);

  // Puts it into the cache, and gives whether it is there.
  bool Commit();

 private:
  std::string target_;
  std::string staged_;
  UniqueFd fd_;
  std::string memory_;
};

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_LOCATE_STORES_DEBUGINFOD_CACHE_H_
