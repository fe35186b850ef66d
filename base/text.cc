#include "base/text.h"

#include <utf8cpp/utf8.h>

#include <iterator>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace profconv {
namespace {

bool ChangesDirection(uint32_t code) {
  return code == 0x61c || code == 0x200e || code == 0x200f || (code >= 0x202a && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

bool IsValidUtf8(absl::string_view text) {
  char any_bits = 0;  // Every name of a profile passes here, and nearly all are ASCII.
  for (const char byte : text) any_bits |= byte;
  return (any_bits & 0x80) == 0 || utf8::is_valid(text.begin(), text.end());
}

std::string ToValidUtf8(absl::string_view text) {
  std::string valid;
  utf8::replace_invalid(text.begin(), text.end(), std::back_inserter(valid));
  return valid;
}

std::string FromUtf16(const std::u16string& units) {
  std::string text;
  try {
    utf8::utf16to8(units.begin(), units.end(), std::back_inserter(text));
  } catch (const utf8::exception&) {
    text += "\ufffd";
  }
  return text;
}

std::string Printable(absl::string_view text) {
  const std::string valid = ToValidUtf8(text);
  std::string printable;
  for (auto at = valid.begin(); at != valid.end();) {
    const auto start = at;
    const uint32_t code = utf8::unchecked::next(at);
    if (code < 0x20 || (code >= 0x7f && code < 0xa0)) {
      absl::StrAppendFormat(&printable, "\\x%02x", code);
    } else if (ChangesDirection(code)) {
      absl::StrAppendFormat(&printable, "\\u%04x", code);
    } else {
      printable.append(start, at);
    }
  }
  return printable;
}

std::string Percent(double part, double whole) {
  const double share = whole == 0 ? 0 : 100 * part / whole;
  if (share > 0 && share < 0.05) return "<0.1%";
  if (share < 0 && share > -0.05) return "-<0.1%";
  if (share < 100 && share >= 99.95) return ">99.9%";
  return absl::StrFormat("%.1f%%", share);
}

std::string Count(uint64_t count, absl::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

}  // namespace profconv
