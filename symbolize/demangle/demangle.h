#ifndef PROFCONV_SYMBOLIZE_DEMANGLE_DEMANGLE_H_
#define PROFCONV_SYMBOLIZE_DEMANGLE_DEMANGLE_H_

#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "symbolize/demangle_style.h"

namespace profconv {

// Joins the symbols of functions that share their code.
inline constexpr absl::string_view kFoldedSeparator = " | ";

// The readable form of a symbol of C++ (Microsoft's too), Rust, Fortran, D or OCaml, which may end
// in "@plt", or of several that are joined. Gives nothing for any other text, so the names of C, Go
// and Java are never touched, and nothing for kNone.
std::optional<std::string> TryDemangle(absl::string_view symbol, DemangleStyle style);

// The same, but what cannot be demangled comes back as it is.
std::string Demangle(absl::string_view symbol, DemangleStyle style);

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_DEMANGLE_DEMANGLE_H_
