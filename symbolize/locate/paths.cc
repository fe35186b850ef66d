#include "symbolize/locate/paths.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/path.h"

namespace profconv {

bool IsInjectedCode(absl::string_view path) {
  return absl::StartsWith(BaseName(path), "jitted-") && absl::EndsWith(path, ".so");
}

std::string PathInRoot(absl::string_view root, absl::string_view path) {
  constexpr size_t kMaxPathSize = 4096;
  std::string done;  // From the root.
  std::string rest(path);
  for (int links_left = 40; !rest.empty() && rest.size() <= kMaxPathSize;) {
    const std::string part = rest.substr(0, rest.find('/'));
    rest.erase(0, part.size() + 1);
    if (part == "..") done.erase(std::min(done.rfind('/'), done.size()));
    if (part.empty() || part == "." || part == "..") continue;
    std::error_code is_no_link;
    const std::string target =
        std::filesystem::read_symlink(absl::StrCat(root, done, "/", part), is_no_link);
    if (is_no_link || --links_left < 0) {
      absl::StrAppend(&done, "/", part);
      continue;
    }
    if (absl::StartsWith(target, "/")) done.clear();
    rest = absl::StrCat(target, "/", rest);
  }
  // A root that was put together by hand may link to this machine's files on purpose.
  std::string found = absl::StrCat(root, done);
  if (rest.empty() && access(found.c_str(), F_OK) == 0) return found;
  return absl::StrCat(root, "/", absl::StripPrefix(path, "/"));
}

}  // namespace profconv
