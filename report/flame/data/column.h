#ifndef PROFCONV_REPORT_FLAME_DATA_COLUMN_H_
#define PROFCONV_REPORT_FLAME_DATA_COLUMN_H_

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "base/sink.h"

namespace profconv::flame {

// A long list of numbers for page/model/column.js: LEB128 in base64. As JSON they would take
// several times the space, and the time to load.
class Column {
 public:
  void Add(uint64_t number) {
    for (; number >= 0x80; number >>= 7) bytes_.push_back(static_cast<char>(number | 0x80));
    bytes_.push_back(static_cast<char>(number));
  }

  // The first byte has the sign as its lowest bit. Unlike zigzag, this leaves the magnitude as it
  // is, so that JavaScript's doubles read it exactly up to 2^53.
  void AddSigned(uint64_t magnitude, bool is_negative) {
    const uint64_t rest = magnitude >> 6;
    bytes_.push_back(static_cast<char>((rest != 0 ? 0x80 : 0) | (magnitude & 0x3f) << 1 |
                                       (is_negative ? 1 : 0)));
    if (rest != 0) Add(rest);
  }

  size_t written_size() const { return (bytes_.size() + 2) / 3 * 4; }

  // As an element of the page.
  absl::Status Write(Sink& sink) const;

 private:
  std::string bytes_;
};

}  // namespace profconv::flame

#endif  // PROFCONV_REPORT_FLAME_DATA_COLUMN_H_
