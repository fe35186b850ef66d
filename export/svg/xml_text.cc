#include "export/svg/xml_text.h"

#include <cstdint>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/text.h"

namespace profconv::svg {
namespace {

// The size of the longest start of valid UTF-8 that fits. From U+3000 on, most letters are wide.
size_t SizeThatFits(absl::string_view text, size_t columns) {
  size_t used = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<uint8_t>(text[at]);
    if ((byte & 0xc0) != 0x80) used += byte >= 0xe3 ? 2 : 1;
    if (used > columns) return at;
  }
  return text.size();
}

}  // namespace

std::string XmlText(absl::string_view text, size_t columns) {
  // No letter has more than four bytes, so the rest cannot show.
  std::string shown =
      absl::StrReplaceAll(Printable(ToValidUtf8(text.substr(0, 4 * columns + 8))),
                          {{"\xef\xbf\xbe", "\\ufffe"}, {"\xef\xbf\xbf", "\\uffff"}});
  if (SizeThatFits(shown, columns) < shown.size()) {
    shown = absl::StrCat(shown.substr(0, SizeThatFits(shown, columns - 1)), "…");
  }
  return absl::StrReplaceAll(shown, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}});
}

std::string XmlName(absl::string_view name, size_t columns) {
  constexpr size_t kLongestScopes = 400;
  size_t start = 0;
  for (size_t at = 0; at < kLongestScopes && at + 2 < name.size(); ++at) {
    if (name.size() - start + (start > 0 ? 1 : 0) <= columns) break;
    if (name.substr(at, 2) == "::") {
      start = ++at + 1;
    } else if (!absl::ascii_isalnum(name[at]) && name[at] != '_') {
      break;
    }
  }
  const absl::string_view rest = name.substr(start);
  return start > 0 && rest.size() < columns ? absl::StrCat("…", XmlText(rest, columns - 1))
                                            : XmlText(rest, columns);
}

}  // namespace profconv::svg
