#ifndef PROFCONV_SYMBOLIZE_NATIVE_DWARF_QUALIFIED_NAMES_H_
#define PROFCONV_SYMBOLIZE_NATIVE_DWARF_QUALIFIED_NAMES_H_

#include <string>
#include <vector>

#include "absl/types/span.h"
#include "symbolize/demangle_style.h"
#include "symbolize/native/dwarf/scopes.h"

namespace profconv::dwarf {

// GCC gives no linkage name to a C++ function that is local to its file, only "Run" or
// "operator()". This gives each such scope the name that demangling would have: "Decoder::Run". A
// lambda has its line for a number: "Parse()::{lambda:12}::operator()". The rest stay empty, and
// so does the list if there is no such scope.
std::vector<std::string> QualifiedNames(absl::Span<const Scope> scopes, DemangleStyle style);

}  // namespace profconv::dwarf

#endif  // PROFCONV_SYMBOLIZE_NATIVE_DWARF_QUALIFIED_NAMES_H_
