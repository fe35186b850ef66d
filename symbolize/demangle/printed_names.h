#ifndef PROFCONV_SYMBOLIZE_DEMANGLE_PRINTED_NAMES_H_
#define PROFCONV_SYMBOLIZE_DEMANGLE_PRINTED_NAMES_H_

// Names that another tool has already demangled.

#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "symbolize/demangle_style.h"

namespace profconv {

// What demangling in this style would have given: "int a::f<T>(T) const" becomes "a::f". A name
// that is not C++, such as Go's "a.(*T).f", stays as it is.
std::string ShortenCppName(absl::string_view name, DemangleStyle style);

// The functions at one address, which pprof's scripts and servers join with "--", in the text's
// order. "operator--" stays whole. A name from nm loses its version and address, as in
// "f@@GLIBC_2.2<0000000000001180>".
std::vector<absl::string_view> SplitJoinedNames(absl::string_view text);

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_DEMANGLE_PRINTED_NAMES_H_
