#include "converters/stacks/folded/scale.h"

#include <optional>

#include "absl/strings/str_cat.h"
#include "profile/units.h"

namespace profconv::stacks {

Scale ScaleFor(absl::string_view unit, double least, double sum) {
  const auto fits = [&](int64_t factor) { return sum * static_cast<double>(factor) < 0x1p62; };
  if (const std::optional<Unit> known = ParseUnit(unit);
      known && known->dimension != Dimension::kCount && fits(known->size)) {
    return {known->size, known->dimension == Dimension::kTime ? "nanoseconds" : "bytes"};
  }
  constexpr int64_t kUsualFactor = 1'000'000;
  constexpr double kEnoughDigits = 1000;
  Scale scale = {1, std::string(unit)};
  for (const char* prefix : {"milli", "micro", "nano", "pico", "femto", "atto"}) {
    const bool is_enough =
        scale.factor >= kUsualFactor && least * static_cast<double>(scale.factor) >= kEnoughDigits;
    if (is_enough || !fits(scale.factor * 1000)) break;
    scale = {scale.factor * 1000, absl::StrCat(prefix, unit)};
  }
  return scale;
}

}  // namespace profconv::stacks
