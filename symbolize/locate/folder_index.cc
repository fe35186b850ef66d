#include "symbolize/locate/folder_index.h"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <memory>

#include "symbolize/native/elf/elf_file.h"

namespace profconv {

std::vector<std::string> FolderIndex::Find(const std::string& build_id) {
  std::call_once(once_, [&] {
    for (const std::string& folder : folders_) Add(folder);
    for (auto& [id, paths] : paths_) std::sort(paths.begin(), paths.end());
  });
  const auto found = paths_.find(build_id);
  return found == paths_.end() ? std::vector<std::string>() : found->second;
}

void FolderIndex::Add(const std::string& root) {
  int left = kMaxEntries;
  for (std::deque<std::filesystem::path> open = {root}; !open.empty() && left > 0;
       open.pop_front()) {
    std::error_code error;
    for (std::filesystem::directory_iterator at(open.front(), error), end;
         !error && at != end && left > 0; at.increment(error), --left) {
      std::error_code ignored;
      if (at->is_directory(ignored)) {
        if (!at->is_symlink(ignored)) open.push_back(at->path());
        continue;
      }
      const absl::StatusOr<std::unique_ptr<ElfFile>> file = ElfFile::Open(at->path());
      if (file.ok()) paths_[(*file)->build_id()].push_back(at->path());
    }
  }
}

}  // namespace profconv
