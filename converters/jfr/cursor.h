#ifndef PROFCONV_CONVERTERS_JFR_CURSOR_H_
#define PROFCONV_CONVERTERS_JFR_CURSOR_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"

namespace profconv::jfr {

// Reads JFR's numbers and strings from bytes that it does not own. As with ByteReader, a read past
// the end gives zero and leaves the cursor empty and not ok().
class Cursor {
 public:
  explicit Cursor(absl::string_view bytes) : at_(bytes.data()), end_(at_ + bytes.size()) {}

  bool ok() const { return ok_; }
  const char* at() const { return at_; }
  size_t remaining() const { return end_ - at_; }

  uint8_t Byte() { return at_ != end_ ? static_cast<uint8_t>(*at_++) : Fail(); }

  // Seven bits a byte, low ones first. Unlike in LEB128, a ninth byte gives all eight and ends it.
  uint64_t Varint() {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 56; shift += 7) {
      const uint64_t byte = Byte();
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
    return value | uint64_t{Byte()} << 56;
  }

  // The number of the items that follow, each of which takes a byte or more.
  uint64_t Count() {
    const uint64_t count = Varint();
    return count <= remaining() ? count : Fail();
  }

  absl::string_view Bytes(size_t size) {
    if (size > remaining()) size = Fail();
    at_ += size;
    return {at_ - size, size};
  }

  // Appends a string to `text`, unless that is null, as UTF-8. If the string is a reference to the
  // pool of strings, gives its key.
  std::optional<uint64_t> String(std::string* text);

  uint8_t Fail() {
    ok_ = false;
    at_ = end_;
    return 0;
  }

 private:
  const char* at_;
  const char* end_;
  bool ok_ = true;
};

}  // namespace profconv::jfr

#endif  // PROFCONV_CONVERTERS_JFR_CURSOR_H_
