#ifndef PROFCONV_SYMBOLIZE_NATIVE_ELF_RELOCATION_H_
#define PROFCONV_SYMBOLIZE_NATIVE_ELF_RELOCATION_H_

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "profile/address.h"
#include "symbolize/native/elf/elf_file.h"

namespace profconv {

// An entry of a relocation table.
struct Relocation {
  static size_t Count(const ElfFile& file, const ElfFile::Section& table);

  // `index` must be below the count.
  static Relocation At(const ElfFile& file, const ElfFile::Section& table, size_t index);

  ElfAddress place;
  uint32_t symbol;
  uint32_t type;
  uint64_t addend;  // 0 if the table has none.
};

// The table for one of the sections of a file that was never linked, as a kernel module. Or null.
const ElfFile::Section* RelocationsOf(const ElfFile& file, const ElfFile::Section& section);

// Fills in the addresses and offsets that such a table lists for a debug section, whose content is
// `bytes`. It fails for any machine but x86 and Arm.
absl::Status Relocate(const ElfFile& file, const ElfFile::Section& table, std::string& bytes);

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_NATIVE_ELF_RELOCATION_H_
