#include "symbolize/files/linked_address.h"

#include <elf.h>

#include <cstdint>

#include "profile/mapping_traits.h"

namespace profconv {
namespace {

std::optional<ElfAddress> IfCode(const ElfFile& file, ElfAddress address) {
  for (const ElfFile::Segment& segment : file.segments()) {
    if (segment.is_code() && address - segment.address < segment.memory_size) return address;
  }
  return std::nullopt;
}

// For a mapping that IsImageRelative.
uint64_t FromBase(const Mapping& mapping, RuntimeAddress address) {
  return mapping.offset.value() - kImageRelative + (address - mapping.start);
}

std::optional<ElfAddress> InElf(const Binary& binary, const Mapping* mapping,
                                RuntimeAddress address) {
  const ElfFile& file = binary.file();
  const ElfAddress same(address.value());
  if (mapping != nullptr && HasLinkedAddresses(*mapping)) return IfCode(file, same);
  if (mapping != nullptr && IsImageRelative(*mapping)) {
    const ElfFile::Segment* first = file.FindSegment(PT_LOAD);
    if (first == nullptr || !mapping->Contains(address)) return std::nullopt;
    return IfCode(file, first->address + FromBase(*mapping, address));
  }
  // A program that is not position-independent runs where it was linked, whatever else is known.
  // A kernel does not.
  if (file.type() == ET_EXEC && address.value() >> 63 == 0 && IfCode(file, same)) return same;
  if (mapping == nullptr || !mapping->Contains(address)) return std::nullopt;
  // The vdso is no file, and the offset recorded for it means nothing.
  const FileOffset start = IsVdso(binary.recorded_path()) ? FileOffset() : mapping->offset;
  return binary.ToElfAddress(start + (address - mapping->start), start,
                             mapping->limit - mapping->start);
}

// The distance from the image's base. In Mach-O that is the offset in the image too. PE packs its
// sections more tightly in the file than in memory.
std::optional<uint64_t> InForeign(const ForeignFile& file, const ForeignFile::Image& image,
                                  const Mapping& mapping, RuntimeAddress address) {
  if (HasLinkedAddresses(mapping)) return address.value() - image.base;
  if (!mapping.Contains(address)) return std::nullopt;
  if (IsImageRelative(mapping)) return FromBase(mapping, address);
  const uint64_t into = address - mapping.start;
  if (mapping.offset == FileOffset()) return into;
  // A debug file does not tell where the code lay in the binary.
  if (image.is_debug_only) return std::nullopt;
  const uint64_t offset = mapping.offset.value() - file.OffsetOf(image) + into;
  for (const ForeignFile::Code& code : image.code) {
    if (offset - code.offset < code.size) return code.from_base + (offset - code.offset);
  }
  return std::nullopt;
}

}  // namespace

std::optional<ElfAddress> LinkedAddress(const FoundBinary& found, const Mapping* mapping,
                                        RuntimeAddress address) {
  if (found.binary != nullptr) return InElf(*found.binary, mapping, address);
  if (found.image == nullptr || mapping == nullptr) return std::nullopt;
  const ForeignFile::Image& image = *found.image;
  const std::optional<uint64_t> from_base = InForeign(*found.foreign, image, *mapping, address);
  // A PDB has no base, and bounds its functions itself.
  const bool is_pdb = found.foreign->format() == ForeignFile::Format::kPdb;
  if (!from_base || (is_pdb ? HasLinkedAddresses(*mapping) : !image.IsCode(*from_base))) {
    return std::nullopt;
  }
  return ElfAddress(image.base + *from_base);
}

}  // namespace profconv
