#ifndef PROFCONV_CONVERTERS_NAMED_CODE_LINE_CURSOR_H_
#define PROFCONV_CONVERTERS_NAMED_CODE_LINE_CURSOR_H_

#include <cstdint>

#include "absl/strings/ascii.h"
#include "absl/strings/string_view.h"

namespace profconv {

// What is left of a line of numbers, for a format to build its syntax on. A bad number reads as 0,
// and leaves this empty and not ok().
class LineCursor {
 public:
  explicit LineCursor(absl::string_view line) : at_(line.data()), end_(at_ + line.size()) {}

  bool ok() const { return ok_; }
  bool empty() const { return at_ == end_; }

 protected:
  // Gives whether there were any.
  bool SkipBlanks() {
    const char* const first = at_;
    while (!empty() && (*at_ == ' ' || *at_ == '\t')) ++at_;
    return at_ != first;
  }

  // From 1 to 16 digits.
  uint64_t Hex() {
    const char* const first = at_;
    uint64_t number = 0;
    for (; !empty() && absl::ascii_isxdigit(*at_); ++at_) {
      number = number << 4 | static_cast<unsigned>((*at_ & 15) + 9 * (*at_ >> 6));
    }
    return at_ != first && at_ - first <= 16 ? number : Fail();
  }

  uint64_t Fail() {
    ok_ = false;
    at_ = end_;
    return 0;
  }

  const char* at_;
  const char* end_;

 private:
  bool ok_ = true;
};

}  // namespace profconv

#endif  // PROFCONV_CONVERTERS_NAMED_CODE_LINE_CURSOR_H_
