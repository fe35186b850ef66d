#ifndef PROFCONV_PROFILE_FILTER_REASONS_H_
#define PROFCONV_PROFILE_FILTER_REASONS_H_

#include "base/reason.h"

namespace profconv {

// The work needs a timeline, and the profile has none.
inline constexpr Reason kNoTimes = {"no-times"};

}  // namespace profconv

#endif  // PROFCONV_PROFILE_FILTER_REASONS_H_
