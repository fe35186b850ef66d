#include "report/source/build_facts.h"

#include <md5.h>
#include <sys/stat.h>

#include <algorithm>
#include <string>

#include "absl/strings/escaping.h"
#include "absl/time/time.h"
#include "profile/builder.h"

namespace profconv {
namespace {

// 0 if it is unknown.
int64_t EndOf(const Profile& profile) {
  if (profile.time_nanos == 0) return profile.origin.written_nanos;
  return SaturatingAdd(profile.time_nanos, profile.duration_nanos);
}

}  // namespace

BuildFacts::BuildFacts(const Profile& profile, BinaryStore* binaries) : profile_(profile) {
  if (binaries != nullptr) code_.emplace(profile, *binaries);
  absl::flat_hash_map<StringId, File> by_id;
  for (LocationId id = 0; id < profile.locations.size(); ++id) {
    for (const Line& line : profile.locations.lines(id)) {
      File& file = by_id[profile.functions[line.function].file];
      file.last_line = std::max(file.last_line, line.line);
      file.some_code.try_emplace(profile.locations[id].mapping, profile.locations[id].address);
    }
  }
  for (auto& [id, file] : by_id) files_[profile.strings[id]] = std::move(file);
}

bool BuildFacts::IsLaterThanBuild(const timespec& modified, MappingId mapping) const {
  const absl::Time time = absl::TimeFromTimespec(modified);
  // Some profilers give their start in whole seconds.
  const int64_t end = EndOf(profile_);
  if (end != 0 && time > absl::FromUnixNanos(end) + absl::Seconds(1)) return true;
  struct stat binary = {};
  return code_ && stat(code_->PathOf(mapping).c_str(), &binary) == 0 &&
         time > absl::TimeFromTimespec(binary.st_mtim);
}

std::optional<bool> BuildFacts::HasChecksum(absl::string_view content, absl::string_view path,
                                            MappingId mapping) const {
  const auto file = files_.find(path);
  if (!code_ || file == files_.end()) return std::nullopt;
  const auto place = file->second.some_code.find(mapping);
  if (place == file->second.some_code.end()) return std::nullopt;
  const std::optional<std::string> stated = code_->SourceChecksum({mapping, place->second}, path);
  if (!stated) return std::nullopt;
  char hex[MD5_DIGEST_STRING_LENGTH];
  MD5Data(reinterpret_cast<const uint8_t*>(content.data()), content.size(), hex);
  return absl::BytesToHexString(*stated) == hex;
}

int64_t BuildFacts::LastLine(absl::string_view path) const {
  const auto file = files_.find(path);
  return file == files_.end() ? 0 : file->second.last_line;
}

}  // namespace profconv
