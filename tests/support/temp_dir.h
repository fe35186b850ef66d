#ifndef PROFCONV_TESTS_SUPPORT_TEMP_DIR_H_
#define PROFCONV_TESTS_SUPPORT_TEMP_DIR_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace profconv {

// A new folder, removed with its content at the end. Names are relative to it. A failure here or in
// ReadFileOrDie is a fault of the test's set-up, and aborts with a message.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  const std::string& path() const { return path_; }
  std::string Path(absl::string_view name) const;

  // Makes or replaces a file, and the folders that lead to it. Gives its path.
  std::string Write(absl::string_view name, absl::string_view content) const;

  std::string Read(absl::string_view name) const;

  // The names directly inside, sorted.
  std::vector<std::string> List() const;

 private:
  std::string path_;
};

// A test's `data` files are at their paths in the repository: "testdata/demo/perf.data".
std::string ReadFileOrDie(const std::string& path);

}  // namespace profconv

#endif  // PROFCONV_TESTS_SUPPORT_TEMP_DIR_H_
