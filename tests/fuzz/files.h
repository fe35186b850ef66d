#ifndef PROFCONV_TESTS_FUZZ_FILES_H_
#define PROFCONV_TESTS_FUZZ_FILES_H_

#include <map>
#include <string>

#include "absl/strings/string_view.h"

namespace profconv::fuzz {

using Files = std::map<std::string, std::string>;

// The files of one input, in which a line "==> NAME <==" starts each. What precedes the first such
// line has the empty name, and is always there.
Files Unpack(absl::string_view bytes);

// While this lives, these are the only files that the library can open, and every folder has them.
// So a path that the fuzzer makes up reaches nothing on the machine, and a finding needs nothing
// but its input.
class OnlyFiles {
 public:
  explicit OnlyFiles(const Files& files);
  OnlyFiles(const OnlyFiles&) = delete;
  OnlyFiles& operator=(const OnlyFiles&) = delete;
  ~OnlyFiles();
};

}  // namespace profconv::fuzz

#endif  // PROFCONV_TESTS_FUZZ_FILES_H_
