#ifndef PROFCONV_SYMBOLIZE_NATIVE_ELF_PLT_H_
#define PROFCONV_SYMBOLIZE_NATIVE_ELF_PLT_H_

#include <string>
#include <vector>

#include "absl/types/span.h"
#include "profile/address.h"
#include "symbolize/native/elf/elf_file.h"

namespace profconv {

// One name for each address: "NAME@plt" inside a PLT stub of x86 or Arm, else empty. A stub
// is named by the GOT slot that it jumps through, since linkers do not agree on their order.
// `debug_file` may be null; it names the targets that are chosen at load time.
std::vector<std::string> NamePltStubs(const ElfFile& file, const ElfFile* debug_file,
                                      absl::Span<const ElfAddress> addresses);

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_NATIVE_ELF_PLT_H_
