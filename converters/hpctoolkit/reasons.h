#ifndef PROFCONV_CONVERTERS_HPCTOOLKIT_REASONS_H_
#define PROFCONV_CONVERTERS_HPCTOOLKIT_REASONS_H_

#include "base/reason.h"

namespace profconv {

// The threads' files are damaged or incomplete. Without HpctoolkitOptions::labels, none is read.
inline constexpr Reason kBadThreadValues = {"bad-thread-values"};
// The result would be too large. HpctoolkitOptions::metrics and ::ranks keep less.
inline constexpr Reason kTooManyValues = {"too-many-values"};
// The database lacks what HpctoolkitOptions::ranks asks for.
inline constexpr Reason kNoSuchRanks = {"no-such-ranks"};

}  // namespace profconv

#endif  // PROFCONV_CONVERTERS_HPCTOOLKIT_REASONS_H_
