#ifndef PROFCONV_BASE_JSON_NUMBERS_H_
#define PROFCONV_BASE_JSON_NUMBERS_H_

#include <cmath>
#include <cstdint>

namespace profconv::json {

// A finite number times a positive `factor`, rounded, and held within 64 bits. The whole part is
// multiplied exactly, since a time since 1970 has more nanoseconds than a double has digits.
inline int64_t Scaled(double value, int64_t factor) {
  const int64_t limit = value < 0 ? INT64_MIN : INT64_MAX;
  if (std::abs(value) >= 0x1p63) return limit;
  const auto whole = static_cast<int64_t>(value);
  const double fraction = value - static_cast<double>(whole);
  const int64_t rest = fraction == 0 ? 0 : std::llround(fraction * static_cast<double>(factor));
  int64_t result = 0;
  const bool overflows = __builtin_mul_overflow(whole, factor, &result) ||
                         __builtin_add_overflow(result, rest, &result);
  return overflows ? limit : result;
}

// `to` less `from`, held within 64 bits.
inline int64_t Elapsed(int64_t from, int64_t to) {
  int64_t span = 0;
  if (__builtin_sub_overflow(to, from, &span)) return to < from ? INT64_MIN : INT64_MAX;
  return span;
}

}  // namespace profconv::json

#endif  // PROFCONV_BASE_JSON_NUMBERS_H_
