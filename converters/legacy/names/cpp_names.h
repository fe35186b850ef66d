#ifndef PROFCONV_CONVERTERS_LEGACY_NAMES_CPP_NAMES_H_
#define PROFCONV_CONVERTERS_LEGACY_NAMES_CPP_NAMES_H_

// The names that raw dumps and threadz pages hold, which are already demangled.

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "converters/legacy/readers/formats.h"

namespace profconv::legacy {

// Gives a location these frames, innermost first, unless it has some. What a tool writes for want
// of a name, such as "??" or the address, is left out.
void NameLocation(Conversion& conversion, LocationId id, absl::Span<const absl::string_view> names);

}  // namespace profconv::legacy

#endif  // PROFCONV_CONVERTERS_LEGACY_NAMES_CPP_NAMES_H_
