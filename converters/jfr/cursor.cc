#include "converters/jfr/cursor.h"

#include "absl/strings/str_cat.h"
#include "base/text.h"

namespace profconv::jfr {
namespace {

enum StringEncoding : uint8_t { kNull, kEmpty, kPooled, kUtf8, kUtf16, kLatin1 };

// The JVM's "modified UTF-8" writes each half of a surrogate pair as a character of three bytes.
void AppendModifiedUtf8(absl::string_view bytes, std::string& text) {
  const auto unit = [&](size_t at) {
    return static_cast<char16_t>(0xd000 | (bytes[at + 1] & 0x3f) << 6 | (bytes[at + 2] & 0x3f));
  };
  for (size_t at = bytes.find('\xed'); at != absl::string_view::npos && at + 6 <= bytes.size();
       at = bytes.find('\xed')) {
    const bool is_pair = bytes[at + 3] == '\xed';
    absl::StrAppend(&text, bytes.substr(0, is_pair ? at : at + 1));
    if (is_pair) text += FromUtf16({unit(at), unit(at + 3)});
    bytes.remove_prefix(is_pair ? at + 6 : at + 1);
  }
  text.append(bytes.data(), bytes.size());
}

}  // namespace

std::optional<uint64_t> Cursor::String(std::string* text) {
  const uint8_t encoding = Byte();
  if (encoding == kPooled) return Varint();
  if (encoding == kUtf8) {
    const absl::string_view bytes = Bytes(Count());
    if (text != nullptr) AppendModifiedUtf8(bytes, *text);
  } else if (encoding == kUtf16 || encoding == kLatin1) {
    std::u16string units;
    for (uint64_t left = Count(); left > 0; --left) {
      const auto unit = static_cast<char16_t>(encoding == kUtf16 ? Varint() : Byte());
      if (text != nullptr) units += unit;
    }
    if (text != nullptr) *text += FromUtf16(units);
  } else if (encoding != kNull && encoding != kEmpty) {
    Fail();
  }
  return std::nullopt;
}

}  // namespace profconv::jfr
