#ifndef PROFCONV_REPORT_TEXT_VALUES_H_
#define PROFCONV_REPORT_TEXT_VALUES_H_

// Numbers as people read them.

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"

namespace profconv {

// A value in the unit that suits its size: "1.25s", "340.00kB", "9999", "12.35M".
std::string ReadableValue(double value, absl::string_view unit);

// The same, with "+" before a gain.
std::string ReadableChange(double value, absl::string_view unit);

// " joules": what follows a total whose unit no suffix stands for and whose type does not name it.
std::string UnitAfterTotal(absl::string_view type, absl::string_view unit);

// "+1.25s": exactly so long after the first sample.
std::string ReadableOffset(uint64_t nanos);

}  // namespace profconv

#endif  // PROFCONV_REPORT_TEXT_VALUES_H_
