#ifndef PROFCONV_SYMBOLIZE_LOCATE_RECORDED_FILE_H_
#define PROFCONV_SYMBOLIZE_LOCATE_RECORDED_FILE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "profile/profile.h"

namespace profconv {

// What a recording knows of a file. All but the path may be unknown, and so empty or 0.
struct RecordedFile {
  // With the profile's origin and times. For many mappings, RecordedFiles is quicker.
  static RecordedFile Of(const Profile& profile, const Mapping& mapping);

  std::string path;      // It may end in " (deleted)", or be "[vdso]".
  std::string build_id;  // Hex.

  // The rest matters only without a build ID.
  uint64_t inode = 0;
  uint64_t inode_generation = 0;
  Origin origin;              // Its host is another than this one if any of the profile's is.
  int64_t started_nanos = 0;  // When the recording began.
  FileOffset offset;          // Of a mapping of its code,
  uint64_t size = 0;          // and that mapping's size, if it is a real one.
  bool is_replaced = false;   // Mark::kReplaced.
  bool is_32_bit = false;     // The mapping lies below 4 GiB. It tells the two kinds of vdso apart.

  int64_t pid = 0;  // A process that had it, whose root is tried first if it still runs.
};

// RecordedFile::Of for one profile, with the marks that it has now. The profile must outlive it.
class RecordedFiles {
 public:
  explicit RecordedFiles(const Profile& profile);

  RecordedFile Of(const Mapping& mapping) const;

 private:
  const Profile& profile_;
  RecordedFile common_;
  absl::flat_hash_set<absl::string_view> replaced_;
};

// What the file system says of a file. Times are in nanoseconds since 1970.
struct FileFacts {
  static std::optional<FileFacts> Of(const std::string& path);

  uint64_t inode = 0;
  uint64_t generation = 0;  // 0 if the file system does not tell.
  int64_t born = 0;         // Likewise.
  int64_t modified = 0;     // Its content.
  bool is_on_overlay = false;
  int64_t changed = 0;  // Its content, name, links or rights.
};

// False for a mapping made from `perf script` text, which has an offset past the end of any file.
bool HasLoadAddress(const Mapping& mapping);

bool IsThisHost(const Origin& origin);

// Whether the file has the recorded inode, and not merely its number.
bool HasRecordedInode(const RecordedFile& recorded, const FileFacts& file);

// Whether the file is shown to be the recorded one, with the content that it had then. A copy, or a
// file whose status has changed since, is not: `cp -p` leaves the same traces with another build.
bool IsUnchanged(const RecordedFile& recorded, const FileFacts& file);

// When perf ends, it lists the build ID of whatever is then at each path. That is another file if
// the recorded one was replaced meanwhile, or was in a container that has ended. This tells, on the
// recording's machine, for a file that has both an inode and such a listed ID.
bool ListedIdIsOfAnother(const RecordedFile& recorded);

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_LOCATE_RECORDED_FILE_H_
