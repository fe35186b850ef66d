#ifndef PROFCONV_BASE_TEXT_H_
#define PROFCONV_BASE_TEXT_H_

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"

namespace profconv {

inline constexpr absl::string_view kByteOrderMark = "\xef\xbb\xbf";

bool IsValidUtf8(absl::string_view text);

// Replaces what is not a valid character by U+FFFD.
std::string ToValidUtf8(absl::string_view text);

// If half of a surrogate pair is alone, that and the rest become U+FFFD.
std::string FromUtf16(const std::u16string& units);

// Text from an input, made safe for one line of a terminal: control characters become \xNN, and
// those that change the direction of writing \uNNNN.
std::string Printable(absl::string_view text);

// "12.3%". A share that is neither nothing nor everything never reads "0.0%" or "100.0%".
std::string Percent(double part, double whole);

// "1 sample", "2 samples".
std::string Count(uint64_t count, absl::string_view noun);

}  // namespace profconv

#endif  // PROFCONV_BASE_TEXT_H_
