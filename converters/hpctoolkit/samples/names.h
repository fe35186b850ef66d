#ifndef PROFCONV_CONVERTERS_HPCTOOLKIT_SAMPLES_NAMES_H_
#define PROFCONV_CONVERTERS_HPCTOOLKIT_SAMPLES_NAMES_H_

// What frames are called. The strings are a Tree's.

#include <string>

#include "absl/strings/string_view.h"
#include "converters/hpctoolkit/tree.h"
#include "symbolize/demangle_style.h"

namespace profconv::hpctoolkit {

// Whether a file's name is a path, and not "<unknown file>" or "[libc.so.6]".
bool IsSourceFile(absl::string_view file);

// The name to show for a procedure. One that the database lacks is made from the place.
std::string ProcedureName(const Tree& tree, const Procedure& procedure, DemangleStyle style);

// "loop at solver.c:12". Without a line it is named by its address, or else after its procedure.
std::string LoopName(const Tree& tree, const Place& loop, absl::string_view procedure);

// "solver.c:14". Empty if the file or the line is unknown.
std::string LineName(const Tree& tree, const Place& place);

// The module that the database is named after, or else one that is no library. It may be unknown.
StringId MainModule(const Tree& tree);

}  // namespace profconv::hpctoolkit

#endif  // PROFCONV_CONVERTERS_HPCTOOLKIT_SAMPLES_NAMES_H_
