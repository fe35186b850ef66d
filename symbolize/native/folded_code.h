#ifndef PROFCONV_SYMBOLIZE_NATIVE_FOLDED_CODE_H_
#define PROFCONV_SYMBOLIZE_NATIVE_FOLDED_CODE_H_

#include <string>

#include "absl/types/span.h"
#include "symbolize/native/elf/elf_file.h"
#include "symbolize/native/elf/symbols.h"

namespace profconv {

// Whether the file's linker can fold identical functions. GNU ld cannot, though GCC itself does.
bool MayHaveFoldedCode(const ElfFile& file);

// If the symbols of one address are different functions that came to share their code, a name that
// lists them: "count_apples | count_pears". Empty for aliases that were made on purpose, such as
// "malloc" and "__libc_malloc", and for functions whose short names are equal.
std::string FoldedName(absl::Span<const SymbolMatcher::Alias> aliases, bool linker_folds);

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_NATIVE_FOLDED_CODE_H_
