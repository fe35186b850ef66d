#ifndef PROFCONV_CONVERTERS_LEGACY_TESTING_H_
#define PROFCONV_CONVERTERS_LEGACY_TESTING_H_

// What this folder's tests share.

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "converters/legacy/legacy.h"
#include "gtest/gtest.h"
#include "profile/profile.h"
#include "tests/stacks/conversion.h"

namespace profconv::legacy {

inline constexpr char kMap[] = R"(00400000-00401000 r--p 00000000 fe:00 11  /none/app
00401000-00500000 r-xp 00001000 fe:00 11  /none/app
70000000-70100000 r-xp 00026000 fe:00 12  /none/libc.so.6
71000000-71100000 r-xp 00007000 fe:00 13  /none/libjemalloc.so.2
)";

// As a 64-bit little-endian machine writes them.
inline std::string Words(const std::vector<uint64_t>& words) {
  std::string bytes;
  for (const uint64_t word : words) {
    for (int shift = 0; shift < 64; shift += 8) bytes += static_cast<char>(word >> shift);
  }
  return bytes;
}

// A CPU profile without its end. Each record is a count, a depth and that many addresses.
inline std::string CpuRecords(const std::vector<uint64_t>& records, uint64_t period = 10000) {
  return Words({0, 3, 0, period, 0}) + Words(records);
}

inline std::string CpuProfile(const std::vector<uint64_t>& records) {
  return absl::StrCat(CpuRecords(records), Words({0, 1, 0}), kMap);
}

// For an input that must give no warning.
inline Profile ConvertWhole(absl::string_view text, const LegacyOptions& options = {}) {
  const Converted got = ConvertText(ConvertLegacy, text, options);
  EXPECT_EQ(got.problems(), "") << text;
  return got.profile;
}

}  // namespace profconv::legacy

#endif  // PROFCONV_CONVERTERS_LEGACY_TESTING_H_
