#ifndef PROFCONV_SYMBOLIZE_DEMANGLE_DEMANGLE_CPP_H_
#define PROFCONV_SYMBOLIZE_DEMANGLE_DEMANGLE_CPP_H_

#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "symbolize/demangle_style.h"

namespace profconv {

// TryDemangle for the Itanium C++ ABI alone.
std::optional<std::string> DemangleCpp(absl::string_view symbol, DemangleStyle style);

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_DEMANGLE_DEMANGLE_CPP_H_
