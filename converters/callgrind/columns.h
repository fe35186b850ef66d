#ifndef PROFCONV_CONVERTERS_CALLGRIND_COLUMNS_H_
#define PROFCONV_CONVERTERS_CALLGRIND_COLUMNS_H_

#include <cstdint>

#include "absl/strings/ascii.h"
#include "absl/strings/string_view.h"
#include "converters/named_code/line_cursor.h"

namespace profconv::callgrind {

// The numbers of one line, decimal or with "0x".
class Columns : public LineCursor {
 public:
  // Whether a line that is not empty is one of numbers.
  static bool Starts(absl::string_view line) {
    return absl::ascii_isdigit(line[0]) || line[0] == '+' || line[0] == '-' || line[0] == '*';
  }

  using LineCursor::LineCursor;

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
    if (end_ - at_ > 2 && at_[1] == 'x' && at_[0] == '0') {
      at_ += 2;
      return EndColumn(Hex());
    }
    const char* const first = at_;
    uint64_t number = 0;
    for (; !empty() && absl::ascii_isdigit(*at_); ++at_) {
      if (__builtin_mul_overflow(number, 10, &number) ||
          __builtin_add_overflow(number, *at_ - '0', &number)) {
        return Fail();
      }
    }
    return at_ == first ? Fail() : EndColumn(number);
  }

  uint64_t EndColumn(uint64_t value) { return SkipBlanks() || empty() ? value : Fail(); }
};

}  // namespace profconv::callgrind

#endif  // PROFCONV_CONVERTERS_CALLGRIND_COLUMNS_H_
