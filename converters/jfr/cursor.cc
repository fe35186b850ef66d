#include "converters/jfr/cursor.h"

#include "rapidjson/encodings.h"
#include "rapidjson/stringbuffer.h"

namespace profconv::jfr {
namespace {

enum StringEncoding : uint8_t { kNull, kEmpty, kPooled, kUtf8, kUtf16, kLatin1 };

// Writes UTF-16 code units as UTF-8. A surrogate without its partner is left for the string table
// to replace, as any invalid text is.
void AppendUnits(const std::u16string& units, std::string& text) {
  rapidjson::StringBuffer utf8;
  for (size_t i = 0; i < units.size(); ++i) {
    unsigned code = units[i];
    if (code >> 10 == 0x36 && units[i + 1] >> 10 == 0x37) {
      code = 0x10000 + ((code & 0x3ff) << 10) + (units[++i] & 0x3ff);
    }
    rapidjson::UTF8<>::Encode(utf8, code);
  }
  text.append(utf8.GetString(), utf8.GetSize());
}

// The JVM's "modified UTF-8" writes each half of a surrogate pair as a character of three bytes.
void AppendModifiedUtf8(absl::string_view bytes, std::string& text) {
  const auto unit = [&](size_t at) {
    return static_cast<char16_t>(0xd000 | (bytes[at + 1] & 0x3f) << 6 | (bytes[at + 2] & 0x3f));
  };
  for (size_t at = bytes.find('\xed'); at != absl::string_view::npos && at + 6 <= bytes.size();
       at = bytes.find('\xed')) {
    const bool is_pair = bytes[at + 3] == '\xed';
    text.append(bytes.data(), is_pair ? at : at + 1);
    if (is_pair) AppendUnits({unit(at), unit(at + 3)}, text);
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
    if (text != nullptr) AppendUnits(units, *text);
  } else if (encoding != kNull && encoding != kEmpty) {
    Fail();
  }
  return std::nullopt;
}

}  // namespace profconv::jfr
