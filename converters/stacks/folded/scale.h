#ifndef PROFCONV_CONVERTERS_STACKS_FOLDED_SCALE_H_
#define PROFCONV_CONVERTERS_STACKS_FOLDED_SCALE_H_

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"

namespace profconv::stacks {

// A smaller unit, in which counts with fractions keep their proportions as whole numbers. Its name
// differs from the given unit's, so that no merge adds the two as they are.
struct Scale {
  int64_t factor = 1;
  std::string unit;
};

// Times become nanoseconds and sizes bytes. Any other unit gets the prefix "micro", so that two
// runs compare, unless the least count needs a smaller one or the sum of all a larger one.
Scale ScaleFor(absl::string_view unit, double least, double sum);

}  // namespace profconv::stacks

#endif  // PROFCONV_CONVERTERS_STACKS_FOLDED_SCALE_H_
