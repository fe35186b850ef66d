#include "symbolize/locate/recorded_file.h"

#include <fcntl.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/utsname.h>

#include <algorithm>
#include <vector>

#include "absl/strings/match.h"
#include "base/io/file.h"
#include "base/path.h"
#include "profile/builder.h"
#include "profile/mapping_traits.h"
#include "symbolize/locate/paths.h"
#include "symbolize/native/elf/elf_file.h"

namespace profconv {
namespace {

constexpr int64_t kSecond = 1'000'000'000;

int64_t Nanos(const statx_timestamp& time) {
  return static_cast<int64_t>(static_cast<uint64_t>(time.tv_sec) * kSecond + time.tv_nsec);
}

// A package manager dates its files in whole seconds, and replaces them by new inodes. Their status
// still changes often, since perf links them into its cache.
bool IsPackaged(absl::string_view path, const FileFacts& file) {
  const auto folders = {"/usr/lib", "/usr/bin/", "/usr/sbin/", "/lib/",
                        "/lib32/",  "/lib64/",   "/bin/",      "/sbin/"};
  return file.modified % kSecond == 0 &&
         std::any_of(folders.begin(), folders.end(),
                     [&](const char* folder) { return absl::StartsWith(path, folder); });
}

}  // namespace

RecordedFile RecordedFile::Of(const Profile& profile, const Mapping& mapping) {
  return RecordedFiles(profile).Of(mapping);
}

RecordedFiles::RecordedFiles(const Profile& profile) : profile_(profile) {
  common_.origin = {profile.origin.host, profile.origin.written_nanos};
  for (const std::string& host : profile.origin.other_hosts) {
    if (IsThisHost(common_.origin)) common_.origin.host = host;
  }
  if (profile.time_nanos > 0) {
    // The input's own time is only a bound, since copying it makes that later.
    const int64_t end = SaturatingAdd(profile.time_nanos, profile.duration_nanos);
    int64_t& written = common_.origin.written_nanos;
    if (written == 0 || end < written) written = end;
    common_.started_nanos = profile.time_nanos;
  }
  // One long comment may be listed many times.
  for (const StringId id :
       absl::flat_hash_set<StringId>(profile.comments.begin(), profile.comments.end())) {
    if (const auto path = MarkedFile(profile.strings[id], Mark::kReplaced)) replaced_.insert(*path);
  }
}

RecordedFile RecordedFiles::Of(const Mapping& mapping) const {
  RecordedFile file = common_;
  file.path = std::string(profile_.strings[mapping.file]);
  file.build_id = std::string(profile_.strings[mapping.build_id]);
  if (file.build_id.find_first_not_of('0') == std::string::npos) file.build_id.clear();
  file.inode = mapping.inode;
  file.inode_generation = mapping.inode_generation;
  file.offset = mapping.offset;
  if (!HasLinkedAddresses(mapping) && !IsImageRelative(mapping)) {
    file.size = mapping.limit - mapping.start;
  }
  file.is_32_bit = mapping.limit.value() <= UINT32_MAX;
  file.is_replaced = file.build_id.empty() && replaced_.contains(file.path);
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
  facts.modified = Nanos(info.stx_mtime);
  facts.changed = Nanos(info.stx_ctime);
  if ((info.stx_mask & STATX_BTIME) != 0) facts.born = Nanos(info.stx_btime);
  uint32_t generation[2] = {};  // Declared as a long, but file systems write an int.
  if (ioctl(fd->get(), FS_IOC_GETVERSION, generation) == 0) facts.generation = generation[0];
  struct statfs system = {};
  facts.is_on_overlay = fstatfs(fd->get(), &system) == 0 && system.f_type == OVERLAYFS_SUPER_MAGIC;
  return facts;
}

bool HasLoadAddress(const Mapping& mapping) { return mapping.offset.value() / kUnknownOffset != 1; }

bool IsThisHost(const Origin& origin) {
  utsname names = {};
  return origin.host.empty() || (uname(&names) == 0 && origin.host == names.nodename);
}

bool HasRecordedInode(const RecordedFile& recorded, const FileFacts& file) {
  // An overlay file system may put the number of a layer into the high bits.
  if (recorded.inode == 0 || static_cast<uint32_t>(recorded.inode ^ file.inode) != 0) return false;
  // A file system gives a deleted file's number to the next new one.
  if (recorded.inode_generation != 0 && file.generation != 0) {
    return file.generation == recorded.inode_generation;
  }
  return recorded.origin.written_nanos == 0 || file.born <= recorded.origin.written_nanos;
}

bool IsUnchanged(const RecordedFile& recorded, const FileFacts& file) {
  const int64_t end = recorded.origin.written_nanos;
  if (recorded.inode != 0 ? !HasRecordedInode(recorded, file) : !IsThisHost(recorded.origin)) {
    return false;
  }
  if (end == 0) return true;
  const bool was_there = recorded.inode != 0 || (file.born != 0 && file.born <= end);
  return file.modified <= end &&
         (file.changed <= end || (was_there && IsPackaged(recorded.path, file)));
}

bool ListedIdIsOfAnother(const RecordedFile& recorded) {
  if (recorded.inode == 0 || recorded.build_id.empty() || !IsThisHost(recorded.origin))
    return false;
  const std::string path = SpellingOnDisk(std::string(WithoutDeleted(recorded.path)));
  const std::optional<FileFacts> file = FileFacts::Of(path);
  if (!file || HasRecordedInode(recorded, *file)) return false;
  // When perf links an image's file into its cache, the overlay copies it to another inode, which
  // perf then records and stat does not show.
  if (file->is_on_overlay && IsPackaged(path, *file)) return false;
  const int64_t end = recorded.origin.written_nanos;
  // perf cannot have read a file that came later. Its status time tells nothing, since perf links
  // it.
  if (end != 0 && std::max(file->born, file->modified) > end) return false;
  const SharedElf there = OpenElfOrNull(path);
  return there != nullptr && BuildIdMatches(recorded.build_id, there->build_id());
}

}  // namespace profconv
