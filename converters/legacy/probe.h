#ifndef PROFCONV_CONVERTERS_LEGACY_PROBE_H_
#define PROFCONV_CONVERTERS_LEGACY_PROBE_H_

#include <cstddef>

#include "converters/reader.h"

namespace profconv {

// How much text, such as a profiler's warnings, may precede a legacy profile's header.
inline constexpr size_t kMaxLegacyPreamble = 64 << 10;

// Whether ConvertLegacy reads the input.
Confidence ProbeLegacy(const Preview& input);

}  // namespace profconv

#endif  // PROFCONV_CONVERTERS_LEGACY_PROBE_H_
