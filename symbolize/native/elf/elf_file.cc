#include "symbolize/native/elf/elf_file.h"

#include <elf.h>

#include <algorithm>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "base/status.h"

namespace profconv {

bool ElfFile::Section::is_code() const { return (flags & SHF_EXECINSTR) != 0; }
bool ElfFile::Segment::is_code() const { return type == PT_LOAD && (flags & PF_X) != 0; }

absl::StatusOr<std::unique_ptr<ElfFile>> ElfFile::Open(const std::string& path) {
  std::unique_ptr<ElfFile> file(new ElfFile);
  ASSIGN_OR_RETURN(file->mapped_, MappedFile::Open(path));
  file->path_ = path;
  file->bytes_ = file->mapped_->bytes();
  RETURN_IF_ERROR(file->Parse());
  return file;
}

absl::StatusOr<std::unique_ptr<ElfFile>> ElfFile::FromBytes(std::string bytes, std::string path) {
  std::unique_ptr<ElfFile> file(new ElfFile);
  file->path_ = std::move(path);
  file->owned_ = std::move(bytes);
  file->bytes_ = file->owned_;
  RETURN_IF_ERROR(file->Parse());
  return file;
}

absl::Status ElfFile::Parse() {
  if (bytes_.size() < EI_NIDENT || !absl::StartsWith(bytes_, ELFMAG)) {
    return BadInput(path_, "not an ELF file");
  }
  is_64_bit_ = bytes_[EI_CLASS] == ELFCLASS64;
  order_ = bytes_[EI_DATA] == ELFDATA2MSB ? ByteOrder::kBig : ByteOrder::kLittle;
  ByteReader header = Reader(bytes_.substr(EI_NIDENT));
  type_ = header.U16();
  machine_ = header.U16();
  header.U32();  // Version.
  Word(header);  // Entry point.
  const uint64_t segments_offset = Word(header);
  const uint64_t sections_offset = Word(header);
  header.Skip(6);  // Flags, and the header's size.
  const uint16_t segment_size = header.U16();
  const uint16_t segment_count = header.U16();
  const uint16_t section_size = header.U16();
  const uint16_t section_count = header.U16();
  const uint16_t names_index = header.U16();
  if (!header.ok()) return BadInput(path_, "the ELF header is cut short");
  ReadSegments(segments_offset, segment_count, segment_size);
  if (sections_offset != 0) ReadSections(sections_offset, section_count, section_size, names_index);
  if (type_ == ET_REL) PlaceModuleCode();

  for (const Section& section : sections_) {
    is_debug_only_ |= section.name == ".text" && section.type == SHT_NOBITS;
    if (section.type != SHT_NOTE || !build_id_.empty()) continue;
    build_id_ = BuildIdFromNotes(section.bytes, order_, section.alignment);
  }
  for (const Segment& segment : segments_) {
    if (segment.type != PT_NOTE || !build_id_.empty()) continue;
    build_id_ = BuildIdFromNotes(Slice(segment.offset.value(), segment.file_size), order_,
                                 segment.alignment);
  }
  return absl::OkStatus();
}

void ElfFile::ReadSegments(uint64_t offset, uint64_t count, size_t entry_size) {
  if (entry_size < (is_64_bit_ ? sizeof(Elf64_Phdr) : sizeof(Elf32_Phdr))) return;
  for (ByteReader table(Slice(offset, count * entry_size)); !table.empty();) {
    ByteReader entry = Reader(table.Bytes(entry_size));
    Segment& segment = segments_.emplace_back();
    segment.type = entry.U32();
    if (is_64_bit_) segment.flags = entry.U32();
    segment.offset = FileOffset(Word(entry));
    segment.address = ElfAddress(Word(entry));
    Word(entry);  // Physical address.
    segment.file_size = Word(entry);
    segment.memory_size = Word(entry);
    if (!is_64_bit_) segment.flags = entry.U32();
    segment.alignment = Word(entry);
  }
}

void ElfFile::ReadSections(uint64_t offset, uint64_t count, size_t entry_size,
                           uint32_t names_index) {
  if (entry_size < (is_64_bit_ ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr))) return;
  // The first entry holds the numbers that are too large for the file's header.
  const Section first = ReadSection(Slice(offset, entry_size));
  if (count == 0) count = std::min<uint64_t>(first.size, UINT32_MAX);
  if (names_index == SHN_XINDEX) names_index = first.link;
  const absl::string_view table = Slice(offset, count * entry_size);
  is_cut_short_ = table.empty();
  if (table.empty()) return;
  for (size_t i = 0; i < count; ++i) sections_.push_back(ReadSection(table.substr(i * entry_size)));
  if (names_index >= count) return;
  for (size_t i = 0; i < count; ++i) {
    sections_[i].name =
        StringAt(sections_[names_index].bytes, Load<uint32_t>(&table[i * entry_size], order_));
  }
}

// The kernel lays a module's lasting code sections end to end, in the file's order.
void ElfFile::PlaceModuleCode() {
  ElfAddress lasting = kModuleStart;
  ElfAddress elsewhere = kModuleStart + kMaxModuleSize + 1;
  bool is_known = true;
  for (Section& section : sections_) {
    section.address = ElfAddress();
    if (!section.is_code()) continue;
    is_known &= section.name != ".plt";  // Its size is chosen at load time.
    ElfAddress& next = is_known && !absl::StartsWith(section.name, ".init") ? lasting : elsewhere;
    section.address = next + (section.alignment > 1 ? -next.value() % section.alignment : 0);
    next = section.address + section.size;
  }
}

ElfFile::Section ElfFile::ReadSection(absl::string_view entry) const {
  ByteReader reader = Reader(entry);
  Section section;
  reader.U32();  // Name.
  section.type = reader.U32();
  section.flags = Word(reader);
  section.address = ElfAddress(Word(reader));
  section.offset = FileOffset(Word(reader));
  section.size = Word(reader);
  section.link = reader.U32();
  section.info = reader.U32();
  section.alignment = Word(reader);
  section.entry_size = Word(reader);
  if (section.type != SHT_NOBITS) section.bytes = Slice(section.offset.value(), section.size);
  return section;
}

absl::string_view ElfFile::Slice(uint64_t offset, uint64_t size) const {
  if (offset > bytes_.size() || size > bytes_.size() - offset) return {};
  return bytes_.substr(offset, size);
}

const ElfFile::Section* ElfFile::FindSection(absl::string_view name) const {
  const bool is_dwarf = absl::StartsWith(name, ".debug_");
  for (const Section& section : sections_) {
    const bool matches =
        section.name == name || (is_dwarf && absl::StartsWith(section.name, ".z") &&
                                 section.name.substr(2) == name.substr(1));
    if (matches && !section.bytes.empty()) return &section;
  }
  return nullptr;
}

const ElfFile::Section* ElfFile::FindSectionOfType(uint32_t type) const {
  for (const Section& section : sections_) {
    if (section.type == type && !section.bytes.empty()) return &section;
  }
  return nullptr;
}

const ElfFile::Segment* ElfFile::FindSegment(uint32_t type) const {
  for (const Segment& segment : segments_) {
    if (segment.type == type) return &segment;
  }
  return nullptr;
}

absl::string_view ElfFile::BytesAt(ElfAddress address) const {
  if (is_debug_only_) return {};
  for (const Segment& segment : segments_) {
    const uint64_t into = address - segment.address;
    if (segment.type != PT_LOAD || into >= segment.file_size) continue;
    return Slice(segment.offset.value() + into, segment.file_size - into);
  }
  return {};
}

void ElfFile::Evict(absl::string_view part) const {
  if (mapped_ != nullptr) mapped_->Evict(part);
}

SharedElf OpenElfOrNull(const std::string& path) {
  absl::StatusOr<std::unique_ptr<ElfFile>> file = ElfFile::Open(path);
  return file.ok() ? *std::move(file) : nullptr;
}

absl::string_view StringAt(absl::string_view table, uint64_t offset) {
  return offset < table.size() ? ByteReader(table.substr(offset)).CString() : absl::string_view();
}

std::string BuildIdFromNotes(absl::string_view notes, ByteOrder order, uint64_t alignment) {
  const size_t step = alignment == 8 ? 8 : 4;
  for (ByteReader reader(notes, order); !reader.empty();) {
    const uint32_t name_size = reader.U32();
    const uint32_t size = reader.U32();
    const uint32_t type = reader.U32();
    const absl::string_view name = reader.PaddedString(name_size);
    reader.Skip(-reader.position() % step);
    const absl::string_view content = reader.Bytes(size);
    if (type == NT_GNU_BUILD_ID && name == "GNU") return absl::BytesToHexString(content);
    reader.Skip(-reader.position() % step);
  }
  return "";
}

bool BuildIdMatches(absl::string_view recorded, absl::string_view actual) {
  constexpr size_t kPerfDigits = 40;
  if (recorded.empty() || actual.empty()) return false;
  if (recorded.size() != kPerfDigits) return absl::EqualsIgnoreCase(recorded, actual);
  actual = actual.substr(0, kPerfDigits);
  return absl::StartsWithIgnoreCase(recorded, actual) &&
         recorded.find_first_not_of('0', actual.size()) == absl::string_view::npos;
}

}  // namespace profconv
