#include "report/text/markdown.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/text.h"

namespace profconv {

std::string MarkdownCode(absl::string_view text) {
  // A table is cut into cells before code is seen, and readers differ on a backslash before a bar.
  const std::string code =
      absl::StrReplaceAll(Printable(text), {{"\\|", "\\x5c\\|"}, {"|", "\\|"}});
  size_t longest = 0;
  size_t run = 0;
  for (const char letter : code) {
    run = letter == '`' ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  const std::string fence(longest + 1, '`');
  const char* blank = longest != 0 || code.empty() ? " " : "";
  return absl::StrCat(fence, blank, code, blank, fence);
}

std::string MarkdownText(absl::string_view text) {
  std::string escaped;
  for (const char letter : Printable(text)) {
    if (absl::StrContains("\\`*_[]<>&|~@#$:", letter)) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

}  // namespace profconv
