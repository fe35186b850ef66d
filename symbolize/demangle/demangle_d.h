#ifndef PROFCONV_SYMBOLIZE_DEMANGLE_DEMANGLE_D_H_
#define PROFCONV_SYMBOLIZE_DEMANGLE_DEMANGLE_D_H_

#include <optional>
#include <string>

#include "absl/strings/string_view.h"

namespace profconv {

// The qualified name in a symbol of the D language, "std.conv.to", without types or template
// arguments. Nothing for any other text.
std::optional<std::string> DemangleD(absl::string_view symbol);

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_DEMANGLE_DEMANGLE_D_H_
