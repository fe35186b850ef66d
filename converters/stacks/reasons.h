#ifndef PROFCONV_CONVERTERS_STACKS_REASONS_H_
#define PROFCONV_CONVERTERS_STACKS_REASONS_H_

#include "base/reason.h"

namespace profconv {

// Every folded line ends in two numbers, and StacksOptions::counts does not say what they are.
inline constexpr Reason kTwoNumbers = {"two-numbers"};
// Folded counts have fractions, and StacksOptions::type gives them no unit that divides.
inline constexpr Reason kFractionalCounts = {"fractional-counts"};

}  // namespace profconv

#endif  // PROFCONV_CONVERTERS_STACKS_REASONS_H_
