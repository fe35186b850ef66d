#ifndef PROFCONV_SYMBOLIZE_LOCATE_PATHS_H_
#define PROFCONV_SYMBOLIZE_LOCATE_PATHS_H_

#include <string>

#include "absl/strings/string_view.h"

namespace profconv {

// Whether it is one of the files, one for each function, that `perf inject --jit` writes. There are
// thousands, and no debug file or server has more to say of them.
bool IsInjectedCode(absl::string_view path);

// Where `path` leads for a process whose root is `root`. An image's absolute symbolic links mean
// its own files, not this machine's.
std::string PathInRoot(absl::string_view root, absl::string_view path);

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_LOCATE_PATHS_H_
