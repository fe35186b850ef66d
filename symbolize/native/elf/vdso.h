#ifndef PROFCONV_SYMBOLIZE_NATIVE_ELF_VDSO_H_
#define PROFCONV_SYMBOLIZE_NATIVE_ELF_VDSO_H_

#include <string>
#include <vector>

#include "absl/types/span.h"
#include "profile/address.h"
#include "symbolize/native/elf/elf_file.h"

namespace profconv {

// In the x86-64 vdso of many kernels, clock_gettime is only a jump to a body whose symbol was
// stripped. Gives for each address the name of the one function that is such a jump to the
// address's function, or else an empty name.
std::vector<std::string> NameVdsoBodies(const ElfFile& vdso,
                                        absl::Span<const ElfAddress> addresses);

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_NATIVE_ELF_VDSO_H_
