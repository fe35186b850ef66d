#ifndef PROFCONV_SYMBOLIZE_LOCATE_FOLDER_INDEX_H_
#define PROFCONV_SYMBOLIZE_LOCATE_FOLDER_INDEX_H_

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace profconv {

// Finds ELF files in some folders by build ID, whatever they are called. The folders are read once,
// when first needed, level by level and up to kMaxEntries of each. Threads may share it.
class FolderIndex {
 public:
  static constexpr int kMaxEntries = 10'000;

  // `folders` must outlive it.
  explicit FolderIndex(const std::vector<std::string>& folders) : folders_(folders) {}

  // The paths of the files with this build ID, which is in lower case.
  std::vector<std::string> Find(const std::string& build_id);

 private:
  void Add(const std::string& root);

  const std::vector<std::string>& folders_;
  std::once_flag once_;
  std::map<std::string, std::vector<std::string>> paths_;
};

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_LOCATE_FOLDER_INDEX_H_
