#ifndef PROFCONV_CONVERTERS_LEGACY_NAMES_CPP_NAMES_H_
#define PROFCONV_CONVERTERS_LEGACY_NAMES_CPP_NAMES_H_

// The names that raw dumps and threadz pages hold, which are already demangled.

#include <string>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "converters/legacy/readers/formats.h"
#include "symbolize/demangle_style.h"

namespace profconv::legacy {

// What demangling in this style would have given: "int a::f<T>(T) const" becomes "a::f". A name
// that is not C++, such as Go's "a.(*T).f", stays as it is.
std::string ShortenCppName(absl::string_view name, DemangleStyle style);

// Gives a location these frames, innermost first, unless it has some. What a tool writes for want
// of a name, such as "??" or the address, is left out.
void NameLocation(Conversion& conversion, LocationId id, absl::Span<const absl::string_view> names);

}  // namespace profconv::legacy

#endif  // PROFCONV_CONVERTERS_LEGACY_NAMES_CPP_NAMES_H_
