#ifndef PROFCONV_CONVERTERS_CALLGRIND_COLUMNS_H_
#define PROFCONV_CONVERTERS_CALLGRIND_COLUMNS_H_

#include <cstdint>

#include "absl/strings/ascii.h"
#include "absl/strings/string_view.h"

namespace profconv::callgrind {

// The numbers of one line, decimal or with "0x". A bad one reads as 0, and leaves this empty and
// not ok().
class Columns {
 public:
  // Whether a line that is not empty is one of numbers.
  static bool Starts(absl::string_view line) {
    return absl::ascii_isdigit(line[0]) || line[0] == '+' || line[0] == '-' || line[0] == '*';
  }

  explicit Columns(absl::string_view line) : at_(line.data()), end_(at_ + line.size()) {}

  bool ok() const { return ok_; }
  bool empty() const { return at_ == end_; }

  // "+N", "-N" and "*" count from the same column of the line before.
  uint64_t Position(uint64_t previous) {
    if (Take('+')) return previous + Number();
    if (Take('-')) return previous - Number();
    return Take('*') ? EndColumn(previous) : Number();
  }

  // Cachegrind may write "." for 0.
  int64_t Cost() {
    if (Take('.')) return static_cast<int64_t>(EndColumn(0));
    const bool is_negative = Take('-');
    const uint64_t size = Number();
    // Some producers print a difference below zero as if it were unsigned.
    return static_cast<int64_t>(is_negative ? 0 - size : size);
  }

 private:
  bool Take(char c) {
    if (empty() || *at_ != c) return false;
    ++at_;
    return true;
  }

  uint64_t Number() {
    const bool is_hex = end_ - at_ > 2 && at_[1] == 'x' && at_[0] == '0';
    if (is_hex) at_ += 2;
    const char* const first = at_;
    uint64_t number = 0;
    if (is_hex) {
      for (; !empty() && absl::ascii_isxdigit(*at_); ++at_) {
        number = number << 4 | static_cast<unsigned>((*at_ & 15) + 9 * (*at_ >> 6));
      }
      if (at_ - first > 16) return Fail();
    } else {
      for (; !empty() && absl::ascii_isdigit(*at_); ++at_) {
        if (__builtin_mul_overflow(number, 10, &number) ||
            __builtin_add_overflow(number, *at_ - '0', &number)) {
          return Fail();
        }
      }
    }
    return at_ == first ? Fail() : EndColumn(number);
  }

  uint64_t EndColumn(uint64_t value) {
    const char* const last = at_;
    while (!empty() && (*at_ == ' ' || *at_ == '\t')) ++at_;
    return empty() || at_ != last ? value : Fail();
  }

  uint64_t Fail() {
    ok_ = false;
    at_ = end_;
    return 0;
  }

  const char* at_;
  const char* end_;
  bool ok_ = true;
};

}  // namespace profconv::callgrind

#endif  // PROFCONV_CONVERTERS_CALLGRIND_COLUMNS_H_
