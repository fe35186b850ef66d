#ifndef PROFCONV_CONVERTERS_LEGACY_REASONS_H_
#define PROFCONV_CONVERTERS_LEGACY_REASONS_H_

#include "base/reason.h"

namespace profconv {

// Too few mutex rows to show whether they need LegacyOptions::scale_mutex.
inline constexpr Reason kMutexScale = {"mutex-scale"};
// A raw dump does not say what it counts, and neither does LegacyOptions::type.
inline constexpr Reason kRawDumpUnit = {"raw-dump-unit"};

}  // namespace profconv

#endif  // PROFCONV_CONVERTERS_LEGACY_REASONS_H_
