#ifndef PROFCONV_SYMBOLIZE_LOCATE_RECORDED_FILE_H_
#define PROFCONV_SYMBOLIZE_LOCATE_RECORDED_FILE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "profile/profile.h"

namespace profconv {

// What a recording knows of a file. All but the path may be unknown, and so empty or 0.
struct RecordedFile {
  // With the profile's origin and times.
  static RecordedFile Of(const Profile& profile, const Mapping& mapping);

  std::string path;      // It may end in " (deleted)", or be "[vdso]".
  std::string build_id;  // Hex.

  // The rest matters only without a build ID.
  uint64_t inode = 0;
  uint64_t inode_generation = 0;
  Origin origin;
  int64_t started_nanos = 0;  // When the recording began.
  FileOffset offset;          // Of a mapping of its code,
  uint64_t size = 0;          // and that mapping's size.
  bool is_replaced = false;   // Mark::kReplaced.
  bool is_32_bit = false;     // The mapping lies below 4 GiB. It tells the two kinds of vdso apart.

  int64_t pid = 0;  // A process that had it, whose root is tried first if it still runs.
};

// What the file system says of a file. Times are in nanoseconds since 1970.
struct FileFacts {
  static std::optional<FileFacts> Of(const std::string& path);

  uint64_t inode = 0;
  uint64_t generation = 0;  // 0 if the file system does not tell.
  int64_t born = 0;         // Likewise.
  int64_t modified = 0;     // Its content.
  int64_t changed = 0;      // Its content, name, links or rights.
  uint32_t links = 1;
};

// What follows `prefix` in each of the profile's comments that start with it.
std::vector<absl::string_view> CommentValues(const Profile& profile, absl::string_view prefix);

// False for a mapping made from `perf script` text, which has an offset past the end of any file.
bool HasLoadAddress(const Mapping& mapping);

bool IsThisHost(const Origin& origin);

enum class Likeness {
  kOther,
  // A copy, an overlay or a chmod would leave these traces, but so might another build.
  kLikely,
  kSame,
};

// Whether a file is the recorded one, by inode and times together.
Likeness Compare(const RecordedFile& recorded, const FileFacts& file, bool on_recording_host);

// Whether a file took the recorded one's place while the recording ran.
bool CameDuringRecording(const RecordedFile& recorded, const FileFacts& file);

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_LOCATE_RECORDED_FILE_H_
