#ifndef PROFCONV_SYMBOLIZE_LOCATE_OBJECTS_TARBALLS_H_
#define PROFCONV_SYMBOLIZE_LOCATE_OBJECTS_TARBALLS_H_

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/io/file.h"

namespace profconv {

class Archive;

// The binaries and kernel symbols in archives such as `perf archive` writes. Each has the path
// "ARCHIVE/MEMBER". They are unpacked at the first use, into temporary files without names, so no
// member's path or link reaches the file system. Threads may share it.
class Tarballs {
 public:
  static constexpr uint64_t kMaxMemberGibibytes = 4;
  static constexpr uint64_t kMaxTotalGibibytes = 32;

  // Those of `places` that are regular files are taken for archives.
  explicit Tarballs(const std::vector<std::string>& places);

  // Why an archive could not be read to its end.
  const absl::Status& status();

  std::vector<std::string> BinaryPaths();

  // Nothing if `path` is not one of those.
  std::optional<absl::StatusOr<std::string>> Read(const std::string& path);

  // A path that opens the copy of kallsyms for the kernel with this build ID, if there is one.
  std::optional<std::string> KallsymsOf(absl::string_view build_id);

 private:
  struct Span {
    uint64_t offset = 0;
    uint64_t size = 0;
  };

  void UnpackOnce();
  absl::Status Unpack(const std::string& path);
  absl::Status UnpackMember(Archive& archive, const std::string& path);

  std::vector<std::string> archives_;
  std::once_flag once_;
  absl::Status status_;
  UniqueFd contents_;  // All binaries, end to end.
  uint64_t contents_size_ = 0;
  std::map<std::string, Span> binaries_;
  std::map<std::string, UniqueFd> kallsyms_;  // By build ID.
};

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_LOCATE_OBJECTS_TARBALLS_H_
