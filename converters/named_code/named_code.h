#ifndef PROFCONV_CONVERTERS_NAMED_CODE_NAMED_CODE_H_
#define PROFCONV_CONVERTERS_NAMED_CODE_NAMED_CODE_H_

// For the formats whose profiler has named native code itself, and left neither load addresses nor
// build IDs: those of Valgrind, heaptrack and async-profiler.

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "profile/named_builder.h"
#include "profile/profile.h"

namespace profconv {

// A symbol as the symbolizer would name it: "memcpy@@GLIBC_2.14" is "memcpy", and both
// "a::f<int>(int) const" and its mangled form are "a::f".
std::string FunctionAlone(absl::string_view symbol);

// A binary whose load address is unknown, so that no symbolizer guesses names in it. kNoMapping if
// `file` is empty.
MappingId AddUnplacedModule(NamedBuilder& builder, absl::string_view file);

// The functions at one place, innermost first, each with the profiler's symbol as its name. The
// address differs in each run, so it is kept only where there is no name.
LocationId AddNamedCode(NamedBuilder& builder, absl::Span<const NamedFrame> symbols,
                        MappingId module, uint64_t address);

// Adds the comment "command: PROGRAM", and makes that program's mapping the first. The arguments,
// which may hold secrets, follow only on request.
void NameProgram(Profile& profile, absl::string_view command_line, bool keep_arguments);

// NamedBuilder::Finish, with an error that names the input.
absl::StatusOr<Profile> FinishProfile(NamedBuilder& builder, absl::string_view input_name);

}  // namespace profconv

#endif  // PROFCONV_CONVERTERS_NAMED_CODE_NAMED_CODE_H_
