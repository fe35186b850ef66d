#ifndef PROFCONV_SYMBOLIZE_LOCATE_PATHS_H_
#define PROFCONV_SYMBOLIZE_LOCATE_PATHS_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace profconv {

// Whether it is one of the files, one for each function, that `perf inject --jit` writes. There are
// thousands, and no debug file or server has more to say of them.
bool IsInjectedCode(absl::string_view path);

// Where `path` leads for a process whose root is `root`. An image's absolute symbolic links mean
// its own files, not this machine's.
std::string PathInRoot(absl::string_view root, absl::string_view path);

// The same for a path of any system. "C:\a\b.exe" may be "ROOT/a/b.exe" or "ROOT/C/a/b.exe".
std::vector<std::string> PathsInRoot(absl::string_view root, absl::string_view path);

// A profile's text is UTF-8, and has U+FFFD for each other byte of a path. This gives the one path
// on this machine that is written so, or else `path` itself.
std::string SpellingOnDisk(const std::string& path);

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_LOCATE_PATHS_H_
