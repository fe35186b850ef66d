#include "symbolize/native/elf/relocation.h"

#include <elf.h>

#include <optional>

#include "base/status.h"
#include "symbolize/native/elf/symbols.h"

namespace profconv {
namespace {

using Section = ElfFile::Section;

size_t RelocationSize(const ElfFile& file, const Section& table) {
  const size_t word = file.is_64_bit() ? 8 : 4;
  return (table.type == SHT_REL ? 2 : 3) * word;
}

// The size of the value that a relocation stores, if that is a plain sum, else 0.
std::optional<size_t> Width(uint16_t machine, uint32_t type) {
  switch (machine) {
    case EM_X86_64:
      return type == R_X86_64_64 ? 8 : type == R_X86_64_32 ? 4 : 0;
    case EM_AARCH64:
      return type == R_AARCH64_ABS64 ? 8 : type == R_AARCH64_ABS32 ? 4 : 0;
    case EM_386:
      return type == R_386_32 ? 4 : 0;
    case EM_ARM:
      return type == R_ARM_ABS32 ? 4 : 0;
    default:
      return std::nullopt;
  }
}

}  // namespace

size_t Relocation::Count(const ElfFile& file, const Section& table) {
  return table.bytes.size() / RelocationSize(file, table);
}

Relocation Relocation::At(const ElfFile& file, const Section& table, size_t index) {
  const size_t size = RelocationSize(file, table);
  ByteReader entry = file.Reader(table.bytes.substr(index * size, size));
  const ElfAddress place(file.Word(entry));
  const uint64_t info = file.Word(entry);
  const int type_bits = file.is_64_bit() ? 32 : 8;
  return {place, static_cast<uint32_t>(info >> type_bits),
          static_cast<uint32_t>(info & ((uint64_t{1} << type_bits) - 1)), file.Word(entry)};
}

const Section* RelocationsOf(const ElfFile& file, const Section& section) {
  if (file.type() != ET_REL) return nullptr;
  const auto index = static_cast<size_t>(&section - file.sections().data());
  for (const Section& table : file.sections()) {
    if ((table.type == SHT_RELA || table.type == SHT_REL) && table.info == index) return &table;
  }
  return nullptr;
}

absl::Status Relocate(const ElfFile& file, const Section& table, std::string& bytes) {
  const auto failed = [&] { return BadInput(file.path(), "cannot apply ", table.name); };
  if (table.link >= file.sections().size() || file.order() != ByteOrder::kLittle) return failed();
  const SymbolTable symbols(file, file.sections()[table.link]);
  for (size_t i = 0, count = Relocation::Count(file, table); i < count; ++i) {
    const Relocation relocation = Relocation::At(file, table, i);
    const std::optional<size_t> width = Width(file.machine(), relocation.type);
    const uint64_t place = relocation.place.value();
    if (!width || relocation.symbol >= symbols.size() || place > bytes.size() ||
        *width > bytes.size() - place) {
      return failed();
    }
    uint64_t value = symbols[relocation.symbol].value + relocation.addend;
    // Without addends in the table, they are in place. Those machines have 32 bits.
    if (table.type == SHT_REL && *width == 4) value += Load<uint32_t>(&bytes[place]);
    for (size_t at = 0; at < *width; ++at) bytes[place + at] = static_cast<char>(value >> 8 * at);
  }
  return absl::OkStatus();
}

}  // namespace profconv
