#include "symbolize/locate/stores/folder_index.h"

#include <algorithm>
#include <deque>
#include <filesystem>

#include "absl/strings/ascii.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "profile/mapping_traits.h"

namespace profconv {
namespace {

// A profile's paths are valid UTF-8, and Windows does not keep their case.
std::string KeyOfName(absl::string_view name) { return absl::AsciiStrToLower(ToValidUtf8(name)); }

}  // namespace

std::vector<std::string> FolderIndex::WithId(const std::string& build_id) {
  return Find(by_id_, build_id);
}

std::vector<std::string> FolderIndex::WithName(absl::string_view name) {
  return Find(by_name_, KeyOfName(name));
}

std::vector<std::string> FolderIndex::Find(const Paths& paths, const std::string& key) {
  std::call_once(once_, [&] {
    for (const std::string& folder : folders_) AddFolder(folder);
    for (const std::string& path : files_.tarballs().BinaryPaths()) AddFile(path);
  });
  const auto found = paths.find(key);
  if (found == paths.end()) return {};
  std::vector<std::string> sorted = found->second;
  std::sort(sorted.begin(), sorted.end());
  return sorted;
}

void FolderIndex::AddFolder(const std::string& root) {
  int left = kMaxEntries;
  for (std::deque<std::filesystem::path> open = {root}; !open.empty() && left > 0;
       open.pop_front()) {
    std::error_code error;
    for (std::filesystem::directory_iterator at(open.front(), error), end;
         !error && at != end && left > 0; at.increment(error), --left) {
      std::error_code ignored;
      if (!at->is_directory(ignored)) {
        AddFile(at->path());
      } else if (!at->is_symlink(ignored)) {
        open.push_back(at->path());
      }
    }
    if (error) files_.NoteShortage(FileError(open.front().string(), error.value()));
  }
}

void FolderIndex::AddFile(const std::string& path) {
  const ObjectFile file = files_.OpenIfThere(path);
  if (!file) return;
  by_name_[KeyOfName(BaseName(path))].push_back(path);
  for (const std::string& id : file.ids()) {
    by_id_[id].push_back(path);
    const std::string breakpad_id = file.elf != nullptr ? BreakpadIdOfElf(id) : id + "0";
    by_id_[absl::AsciiStrToLower(breakpad_id)].push_back(path);
  }
}

}  // namespace profconv
