#include "symbolize/locate/paths.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/path.h"
#include "base/text.h"

namespace profconv {
namespace {

constexpr size_t kMaxPathSize = 4096;
constexpr absl::string_view kReplacement = "\uFFFD";

// Appends the entries of `folder` that a profile would write as `name`.
void ListSpellings(const std::string& folder, absl::string_view name,
                   std::vector<std::string>& paths) {
  std::error_code error;
  for (std::filesystem::directory_iterator at(folder.empty() ? "." : folder, error), end;
       !error && at != end; at.increment(error)) {
    const std::string entry = at->path().filename();
    if (ToValidUtf8(entry) == name) paths.push_back(folder + entry);
  }
}

}  // namespace

bool IsInjectedCode(absl::string_view path) {
  return absl::StartsWith(BaseName(path), "jitted-") && absl::EndsWith(path, ".so");
}

std::string PathInRoot(absl::string_view root, absl::string_view path) {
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

std::vector<std::string> PathsInRoot(absl::string_view root, absl::string_view path) {
  const bool has_drive = path.size() > 2 && absl::ascii_isalpha(path[0]) && path[1] == ':';
  if (!has_drive) return {PathInRoot(root, path)};
  const std::string rest = absl::StrReplaceAll(path.substr(2), {{"\\", "/"}});
  std::vector<std::string> paths = {PathInRoot(root, rest)};
  const absl::string_view drive = path.substr(0, 1);
  for (const std::string& folder : {absl::AsciiStrToUpper(drive), absl::AsciiStrToLower(drive)}) {
    paths.push_back(PathInRoot(root, absl::StrCat(folder, "/", rest)));
  }
  return paths;
}

std::string SpellingOnDisk(const std::string& path) {
  if (!absl::StrContains(path, kReplacement) || path.size() > kMaxPathSize) return path;
  constexpr size_t kMaxSpellings = 256;
  std::vector<std::string> found = {""};
  absl::string_view separator;
  for (const absl::string_view part : absl::StrSplit(path, '/')) {
    std::vector<std::string> longer;
    for (const std::string& start : found) {
      if (absl::StrContains(part, kReplacement)) {
        ListSpellings(absl::StrCat(start, separator), part, longer);
      } else {
        longer.push_back(absl::StrCat(start, separator, part));
      }
    }
    if (longer.size() > kMaxSpellings) return path;
    found = std::move(longer);
    separator = "/";
  }
  const auto is_absent = [](const std::string& one) { return access(one.c_str(), F_OK) != 0; };
  found.erase(std::remove_if(found.begin(), found.end(), is_absent), found.end());
  return found.size() == 1 ? found[0] : path;
}

}  // namespace profconv
