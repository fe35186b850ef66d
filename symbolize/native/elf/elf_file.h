#ifndef PROFCONV_SYMBOLIZE_NATIVE_ELF_ELF_FILE_H_
#define PROFCONV_SYMBOLIZE_NATIVE_ELF_ELF_FILE_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/io/byte_reader.h"
#include "base/io/file.h"
#include "profile/address.h"

namespace profconv {

// The headers of an ELF file of either class and byte order. Immutable, so threads may share it.
// A table that lies outside the file is left out, and sections that do are empty.
class ElfFile {
 public:
  struct Section {
    absl::string_view name;
    uint32_t type = 0;
    uint64_t flags = 0;
    ElfAddress address;
    FileOffset offset;
    uint64_t size = 0;
    uint32_t link = 0;
    uint32_t info = 0;
    uint64_t alignment = 0;
    uint64_t entry_size = 0;
    absl::string_view bytes;  // As stored, so perhaps compressed. Empty if the file lacks them.

    bool is_code() const;
    bool Contains(ElfAddress at) const { return at - address < size; }
  };

  struct Segment {
    uint32_t type = 0;
    uint32_t flags = 0;
    FileOffset offset;
    ElfAddress address;
    uint64_t file_size = 0;
    uint64_t memory_size = 0;
    uint64_t alignment = 0;

    bool is_code() const;
  };

  // A kernel module is not linked. Its code is given the addresses that it would have if the kernel
  // loaded it at kModuleStart, and code whose place is not known comes after kMaxModuleSize.
  static constexpr ElfAddress kModuleStart{uint64_t{1} << 24};
  static constexpr uint64_t kMaxModuleSize = uint64_t{1} << 30;

  static absl::StatusOr<std::unique_ptr<ElfFile>> Open(const std::string& path);
  static absl::StatusOr<std::unique_ptr<ElfFile>> FromBytes(std::string bytes, std::string path);

  const std::string& path() const { return path_; }
  absl::string_view bytes() const { return bytes_; }
  bool is_64_bit() const { return is_64_bit_; }
  ByteOrder order() const { return order_; }
  uint16_t type() const { return type_; }        // ET_EXEC, ET_DYN or ET_REL.
  uint16_t machine() const { return machine_; }  // EM_X86_64 and so on.

  // Lower-case hex, or empty.
  const std::string& build_id() const { return build_id_; }

  // Whether the section headers lie past the end of the file.
  bool is_cut_short() const { return is_cut_short_; }

  // Whether the code was left out, as from a separate debug file. Its file offsets mean nothing.
  bool is_debug_only() const { return is_debug_only_; }

  const std::vector<Section>& sections() const { return sections_; }
  const std::vector<Segment>& segments() const { return segments_; }

  // These give null if there is none with any bytes. ".debug_X" also finds ".zdebug_X".
  const Section* FindSection(absl::string_view name) const;
  const Section* FindSectionOfType(uint32_t type) const;

  const Segment* FindSegment(uint32_t type) const;

  // The file's bytes from an address to the end of its segment. Empty if there are none.
  absl::string_view BytesAt(ElfAddress address) const;

  ByteReader Reader(absl::string_view part) const { return ByteReader(part, order_); }

  // Reads a field of 4 or 8 bytes, as the file's class has it.
  uint64_t Word(ByteReader& reader) const { return is_64_bit_ ? reader.U64() : reader.U32(); }

  // Takes a part of bytes() out of the process's memory. It stays readable.
  void Evict(absl::string_view part) const;

 private:
  ElfFile() = default;

  absl::Status Parse();
  void ReadSegments(uint64_t offset, uint64_t count, size_t entry_size);
  void ReadSections(uint64_t offset, uint64_t count, size_t entry_size, uint32_t names_index);
  void PlaceModuleCode();
  Section ReadSection(absl::string_view entry) const;
  absl::string_view Slice(uint64_t offset, uint64_t size) const;

  std::string path_;
  std::unique_ptr<MappedFile> mapped_;
  std::string owned_;
  absl::string_view bytes_;
  bool is_64_bit_ = true;
  ByteOrder order_ = ByteOrder::kLittle;
  uint16_t type_ = 0;
  uint16_t machine_ = 0;
  bool is_cut_short_ = false;
  bool is_debug_only_ = false;
  std::string build_id_;
  std::vector<Section> sections_;
  std::vector<Segment> segments_;
};

using SharedElf = std::shared_ptr<const ElfFile>;

SharedElf OpenElfOrNull(const std::string& path);

// The text at an offset of a string table. Empty if it is outside, or does not end.
absl::string_view StringAt(absl::string_view table, uint64_t offset);

// The GNU build ID among ELF notes, as lower-case hex, or empty.
std::string BuildIdFromNotes(absl::string_view notes, ByteOrder order, uint64_t alignment = 4);

// Whether a recorded build ID is a file's. perf pads IDs with zeros to 20 bytes, or cuts them.
bool BuildIdMatches(absl::string_view recorded, absl::string_view actual);

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_NATIVE_ELF_ELF_FILE_H_
