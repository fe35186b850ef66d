#include "converters/hpctoolkit/folder.h"

#include <dirent.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdlib>

#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "base/io/file.h"
#include "base/status.h"

namespace profconv::hpctoolkit {

absl::StatusOr<Folder> Folder::OnDisk(const std::string& path) {
  Folder folder;
  folder.prefix_ = path.empty() || path.back() == '/' ? path : path + "/";
  const std::string name = path.empty() ? "." : path;
  char absolute[PATH_MAX];
  DIR* directory = realpath(name.c_str(), absolute) == nullptr ? nullptr : opendir(name.c_str());
  if (directory == nullptr) return FileError(name, errno);
  folder.absolute_ = absolute;
  while (const dirent* entry = readdir(directory)) folder.AddMember(entry->d_name);
  closedir(directory);
  return folder;
}

Folder Folder::InMemory(const std::map<std::string, std::string>& files) {
  Folder folder;
  folder.files_ = &files;
  for (const auto& [name, content] : files) folder.AddMember(name);
  return folder;
}

void Folder::AddMember(const std::string& stored_name) {
  // Among the hidden files are the "._NAME" that macOS puts beside each file in an archive.
  if (absl::StartsWith(stored_name, ".")) return;
  std::string& stored = members_[std::string(absl::StripSuffix(stored_name, ".gz"))];
  if (stored.empty() || stored_name.size() < stored.size()) stored = stored_name;
}

bool Folder::HasOneEndingIn(absl::string_view suffix) const {
  return std::any_of(members_.begin(), members_.end(),
                     [&](const auto& member) { return absl::EndsWith(member.first, suffix); });
}

absl::StatusOr<Input> Folder::Open(const std::string& name) const {
  const auto member = members_.find(name);
  if (member == members_.end()) {
    return absl::NotFoundError(
        absl::StrCat(prefix_, name, ": is missing; copy the database's whole directory"));
  }
  if (files_ != nullptr) return Input::FromBytes(files_->at(member->second), member->second);
  const std::string path = prefix_ + member->second;
  RETURN_IF_ERROR(OpenRegularFile(path).status());  // Opening a FIFO would hang.
  return Input::Open(path);
}

std::optional<std::string> Folder::FindSource(absl::string_view file) const {
  if (absolute_.empty()) return std::nullopt;
  absl::ConsumePrefix(&file, "./");
  // hpcprof renames the files that it copies. Those copied later by hand keep their own paths.
  const bool renamed = absl::StartsWith(file, "src/");
  std::string path = absl::StrCat(absolute_, renamed ? "/" : "/src/", absl::StripPrefix(file, "/"));
  struct stat info = {};
  if (stat(path.c_str(), &info) != 0 || !S_ISREG(info.st_mode)) return std::nullopt;
  return path;
}

}  // namespace profconv::hpctoolkit
