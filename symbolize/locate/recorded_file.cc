#include "symbolize/locate/recorded_file.h"

#include <fcntl.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include "absl/strings/strip.h"
#include "base/io/file.h"
#include "profile/builder.h"
#include "profile/mapping_traits.h"

namespace profconv {
namespace {

constexpr int64_t kSecond = 1'000'000'000;

int64_t Nanos(const statx_timestamp& time) {
  return static_cast<int64_t>(static_cast<uint64_t>(time.tv_sec) * kSecond + time.tv_nsec);
}

// Packages and images date their files in whole seconds, and long before they are installed. A time
// with a fraction comes from writing the file, or from a copy that kept it.
bool HasOwnTime(const FileFacts& file) { return file.modified % kSecond != 0; }

// perf links files into its cache, and a new link changes a file's status time too.
bool WasTouchedAfter(const FileFacts& file, int64_t time) {
  return file.changed > time && file.links == 1;
}

// A copy is younger than the recording and keeps its original's time. A file that is older than the
// recording and was moved here since is another file.
bool MayBeCopy(const FileFacts& file, int64_t start, int64_t end) {
  return file.born > end && file.modified <= start && HasOwnTime(file);
}

bool HasGenerations(const RecordedFile& recorded, const FileFacts& file) {
  return recorded.inode_generation != 0 && file.generation != 0;
}

}  // namespace

RecordedFile RecordedFile::Of(const Profile& profile, const Mapping& mapping) {
  RecordedFile file;
  file.path = std::string(profile.strings[mapping.file]);
  file.build_id = std::string(profile.strings[mapping.build_id]);
  if (file.build_id.find_first_not_of('0') == std::string::npos) file.build_id.clear();
  file.inode = mapping.inode;
  file.inode_generation = mapping.inode_generation;
  file.origin = profile.origin;
  // A profile.proto keeps the host only as a comment, and a merged one has several.
  for (const absl::string_view host : CommentValues(profile, "host: ")) {
    if (IsThisHost(file.origin)) file.origin.host = std::string(host);
  }
  if (profile.time_nanos > 0) {
    // The input's own time is only a bound, since copying it makes that later.
    const int64_t end = SaturatingAdd(profile.time_nanos, profile.duration_nanos);
    int64_t& written = file.origin.written_nanos;
    if (written == 0 || end < written) written = end;
    file.started_nanos = profile.time_nanos;
  }
  file.offset = mapping.offset;
  file.size = mapping.limit - mapping.start;
  file.is_32_bit = mapping.limit.value() <= UINT32_MAX;
  file.is_replaced = file.build_id.empty() && HasMark(profile, mapping, Mark::kReplaced);
  return file;
}

std::optional<FileFacts> FileFacts::Of(const std::string& path) {
  const absl::StatusOr<UniqueFd> fd = OpenRegularFile(path);
  struct statx info = {};
  if (!fd.ok() ||
      statx(fd->get(), "", AT_EMPTY_PATH, STATX_BASIC_STATS | STATX_BTIME, &info) != 0) {
    return std::nullopt;
  }
  FileFacts facts;
  facts.inode = info.stx_ino;
  facts.links = info.stx_nlink;
  facts.modified = Nanos(info.stx_mtime);
  facts.changed = Nanos(info.stx_ctime);
  if ((info.stx_mask & STATX_BTIME) != 0) facts.born = Nanos(info.stx_btime);
  uint32_t generation[2] = {};  // Declared as a long, but file systems write an int.
  if (ioctl(fd->get(), FS_IOC_GETVERSION, generation) == 0) facts.generation = generation[0];
  return facts;
}

std::vector<absl::string_view> CommentValues(const Profile& profile, absl::string_view prefix) {
  std::vector<absl::string_view> values;
  for (const StringId id : profile.comments) {
    absl::string_view comment = profile.strings[id];
    if (absl::ConsumePrefix(&comment, prefix)) values.push_back(comment);
  }
  return values;
}

bool HasLoadAddress(const Mapping& mapping) { return mapping.offset.value() / kUnknownOffset != 1; }

bool IsThisHost(const Origin& origin) {
  utsname names = {};
  return origin.host.empty() || (uname(&names) == 0 && origin.host == names.nodename);
}

Likeness Compare(const RecordedFile& recorded, const FileFacts& file, bool on_recording_host) {
  const int64_t end = recorded.origin.written_nanos;
  const int64_t start = recorded.started_nanos != 0 ? recorded.started_nanos : end;
  if (end != 0 && file.modified > end) return Likeness::kOther;
  // `cp -p` may have filled it with an older build.
  const bool is_touched = end != 0 && WasTouchedAfter(file, end);

  // A file system gives a deleted file's number to the next new one.
  const bool is_reused = HasGenerations(recorded, file)
                             ? file.generation != recorded.inode_generation
                             : end != 0 && file.born > end;
  if (recorded.inode != 0 && recorded.inode == file.inode && !is_reused) {
    return is_touched && HasOwnTime(file) ? Likeness::kLikely : Likeness::kSame;
  }
  if (!on_recording_host) return Likeness::kOther;
  if (recorded.inode == 0) {
    if (end == 0 || file.changed <= end) return Likeness::kSame;
    const bool was_only_linked = !is_touched && file.born <= end && HasOwnTime(file);
    return was_only_linked || MayBeCopy(file, end, end) ? Likeness::kLikely : Likeness::kOther;
  }
  // An overlay shows another inode for a file that was in place all along.
  const bool is_plausible = end != 0 && (file.changed <= start || MayBeCopy(file, start, end));
  return is_plausible ? Likeness::kLikely : Likeness::kOther;
}

bool CameDuringRecording(const RecordedFile& recorded, const FileFacts& file) {
  const bool is_another =
      recorded.inode != file.inode ||
      (HasGenerations(recorded, file) && recorded.inode_generation != file.generation);
  const auto is_during = [&](int64_t time) {
    return recorded.started_nanos < time && time <= recorded.origin.written_nanos;
  };
  return recorded.inode != 0 && recorded.started_nanos != 0 && is_another &&
         (is_during(file.modified) || (file.links == 1 && is_during(file.changed)));
}

}  // namespace profconv
