#ifndef PROFCONV_SYMBOLIZE_LOCATE_STORES_FOLDER_INDEX_H_
#define PROFCONV_SYMBOLIZE_LOCATE_STORES_FOLDER_INDEX_H_

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "symbolize/locate/objects/open_files.h"

namespace profconv {

// Finds binaries and debug files at any depth of some folders and archives. The folders are read
// once, when first needed, level by level and up to kMaxEntries of each. Threads may share it.
class FolderIndex {
 public:
  static constexpr int kMaxEntries = 10'000;

  // Both must outlive it.
  FolderIndex(const std::vector<std::string>& folders, OpenFiles& files)
      : folders_(folders), files_(files) {}

  // These give paths, in order. The ID is in lower case.
  std::vector<std::string> WithId(const std::string& build_id);
  std::vector<std::string> WithName(absl::string_view name);

 private:
  using Paths = std::map<std::string, std::vector<std::string>>;

  std::vector<std::string> Find(const Paths& paths, const std::string& key);
  void AddFolder(const std::string& root);
  void AddFile(const std::string& path);

  const std::vector<std::string>& folders_;
  OpenFiles& files_;
  std::once_flag once_;
  Paths by_id_;
  Paths by_name_;
};

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_LOCATE_STORES_FOLDER_INDEX_H_
