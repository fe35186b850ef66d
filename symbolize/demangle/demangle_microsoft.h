#ifndef PROFCONV_SYMBOLIZE_DEMANGLE_DEMANGLE_MICROSOFT_H_
#define PROFCONV_SYMBOLIZE_DEMANGLE_DEMANGLE_MICROSOFT_H_

#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "symbolize/demangle_style.h"

namespace profconv {

// TryDemangle for Microsoft's C++ names alone, which start with '?'. The short styles spell a name
// as they do for other compilers.
std::optional<std::string> DemangleMicrosoft(absl::string_view symbol, DemangleStyle style);

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_DEMANGLE_DEMANGLE_MICROSOFT_H_
