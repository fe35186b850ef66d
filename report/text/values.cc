#include "report/text/values.h"

#include <cmath>

#include "absl/strings/str_format.h"
#include "absl/types/span.h"
#include "base/text.h"
#include "profile/units.h"

namespace profconv {
namespace {

struct Step {
  double size;
  const char* suffix;
};

absl::Span<const Step> StepsOf(Dimension dimension) {
  static constexpr Step kTime[] = {{1, "ns"}, {1e3, "us"}, {1e6, "ms"}, {1e9, "s"}, {36e11, "h"}};
  static constexpr Step kMemory[] = {{1, "B"},       {0x1p10, "kB"}, {0x1p20, "MB"},
                                     {0x1p30, "GB"}, {0x1p40, "TB"}, {0x1p50, "PB"}};
  static constexpr Step kCount[] = {{1, ""}, {1e6, "M"}, {1e9, "G"}, {1e12, "T"}, {1e15, "P"}};
  if (dimension == Dimension::kTime) return kTime;
  if (dimension == Dimension::kMemory) return kMemory;
  return kCount;
}

}  // namespace

std::string ReadableValue(double value, absl::string_view unit) {
  if (value == 0) return "0";
  const Unit known = ParseUnit(unit).value_or(Unit{Dimension::kCount, 1});
  value *= static_cast<double>(known.size);
  const absl::Span<const Step> steps = StepsOf(known.dimension);
  Step step = steps.front();
  for (const Step& larger : steps) {
    // What would be rounded to "1000.00ms" is "1.00s".
    if (std::abs(value) + 0.005 * step.size >= larger.size) step = larger;
  }
  const int decimals = step.size == 1 && value == std::trunc(value) ? 0 : 2;
  return absl::StrFormat("%.*f%s", decimals, value / step.size, step.suffix);
}

std::string ReadableChange(double value, absl::string_view unit) {
  return (value > 0 ? "+" : "") + ReadableValue(value, unit);
}

std::string UnitAfterTotal(absl::string_view type, absl::string_view unit) {
  return ParseUnit(unit) || unit == type ? "" : " " + Printable(unit);
}

std::string ReadableOffset(uint64_t nanos) {
  constexpr uint64_t kSecond = 1'000'000'000;
  std::string text = absl::StrFormat("+%d.%09d", nanos / kSecond, nanos % kSecond);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text + "s";
}

}  // namespace profconv
