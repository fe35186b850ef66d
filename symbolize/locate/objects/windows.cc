// The headers of PE, after Microsoft's "PE Format", and of PDB, after LLVM's "The PDB File Format".

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/io/byte_reader.h"
#include "symbolize/locate/objects/headers.h"

namespace profconv {
namespace {

using Image = ForeignFile::Image;

ByteReader ReaderAt(absl::string_view bytes, uint64_t offset) {
  ByteReader reader(bytes);
  reader.Skip(offset);
  return reader;
}

absl::string_view ProcessorOf(uint16_t machine) {
  return machine == 0x8664   ? "x86_64"
         : machine == 0xaa64 ? "aarch64"
         : machine == 0x14c  ? "i686"
                             : "";
}

// As a symbol store spells it: three little-endian numbers, and eight bytes.
std::string ReadGuid(ByteReader& reader) {
  std::string guid = absl::StrCat(absl::Hex(reader.U32(), absl::kZeroPad8));
  for (int i = 0; i < 2; ++i) absl::StrAppend(&guid, absl::Hex(reader.U16(), absl::kZeroPad4));
  return guid + absl::BytesToHexString(reader.Bytes(8));
}

void ReadDebugDirectory(absl::string_view directory, Image& image) {
  constexpr size_t kEntrySize = 28;
  constexpr uint32_t kCodeView = 2;
  for (ByteReader entries(directory); entries.remaining() >= kEntrySize;) {
    ByteReader entry = ReaderAt(entries.Bytes(kEntrySize), 12);
    if (entry.U32() != kCodeView) continue;
    const uint32_t size = entry.U32();
    entry.U32();  // Its address.
    ByteReader record(ReaderAt(image.bytes, entry.U32()).Bytes(size));
    if (record.Bytes(4) != "RSDS") continue;
    const std::string guid = ReadGuid(record);
    const uint32_t age = record.U32();
    if (!record.ok()) continue;
    image.id = absl::StrCat(guid, absl::Hex(age));
    image.pdb_path = std::string(record.PaddedString(record.remaining()));
    return;
  }
}

// A PDB is a small file system. Its directory has each stream's size, and then each one's blocks.
class PdbStreams {
 public:
  explicit PdbStreams(absl::string_view bytes) : bytes_(bytes) {
    ByteReader header = ReaderAt(bytes, 32);
    block_size_ = header.U32();
    header.U32();  // The map of free blocks.
    const uint64_t block_count = header.U32();
    const uint64_t directory_size = header.U32();
    header.U32();
    ByteReader blocks = ReaderAt(bytes, header.U32() * block_size_);
    constexpr uint64_t kLeastBlockSize = 512;
    if (block_size_ < kLeastBlockSize || block_count * block_size_ > bytes.size() ||
        directory_size > bytes.size()) {
      return;
    }
    for (uint64_t left = BlocksFor(directory_size); left > 0; --left) {
      absl::StrAppend(&directory_, Block(blocks.U32()));
    }
  }

  // Empty if there is no such stream.
  absl::string_view FirstBlockOf(uint32_t stream) const {
    ByteReader directory(directory_);
    ByteReader sizes(directory.Array(directory.U32(), 4));
    for (uint32_t i = 0; i < stream && sizes.ok(); ++i) directory.Array(BlocksFor(sizes.U32()), 4);
    const bool exists = BlocksFor(sizes.U32()) > 0;
    const uint32_t block = directory.U32();
    return exists && directory.ok() ? Block(block) : "";
  }

 private:
  // A deleted stream has the size -1.
  uint64_t BlocksFor(uint64_t size) const {
    return size == 0 || size == UINT32_MAX ? 0 : (size - 1) / block_size_ + 1;
  }
  absl::string_view Block(uint32_t index) const {
    return ReaderAt(bytes_, index * block_size_).Bytes(block_size_);
  }

  absl::string_view bytes_;
  uint64_t block_size_ = 0;
  std::string directory_;
};

}  // namespace

std::optional<Image> ReadPeImage(absl::string_view bytes) {
  constexpr uint16_t kMagic64 = 0x20b;
  constexpr uint32_t kDebugDirectory = 6;
  constexpr uint32_t kExecutable = 0x20000000;
  ByteReader header = ReaderAt(bytes, ReaderAt(bytes, 0x3c).U32());
  if (header.PaddedString(4) != "PE") return std::nullopt;
  const uint16_t machine = header.U16();
  const uint16_t section_count = header.U16();
  const uint32_t time_stamp = header.U32();
  const uint64_t symbols_offset = header.U32();
  const uint64_t strings_offset = symbols_offset + uint64_t{18} * header.U32();
  const uint16_t optional_size = header.U16();
  header.U16();  // Flags.

  Image image = {bytes};
  image.processor = ProcessorOf(machine);
  ByteReader optional(header.Bytes(optional_size));
  const bool is_64_bit = optional.U16() == kMagic64;
  optional.Seek(is_64_bit ? 24 : 28);
  image.base = is_64_bit ? optional.U64() : optional.U32();
  optional.Seek(56);
  image.size = optional.U32();
  if (!optional.ok()) return std::nullopt;
  image.code_id = absl::StrCat(absl::Hex(time_stamp, absl::kZeroPad8), absl::Hex(image.size));
  optional.Seek((is_64_bit ? 112 : 96) + 8 * kDebugDirectory);
  const uint64_t debug_address = optional.U32();
  const uint32_t debug_size = optional.U32();

  for (uint16_t i = 0; i < section_count && header.ok(); ++i) {
    absl::string_view name = header.PaddedString(8);
    // A long name is "/OFFSET".
    if (uint32_t at = 0; absl::ConsumePrefix(&name, "/") && absl::SimpleAtoi(name, &at)) {
      name = ReaderAt(bytes, strings_offset + at).PaddedString(sizeof ".debug_info");
    }
    image.has_debug_info |= name == ".debug_info";
    const uint32_t size = header.U32();
    const uint32_t address = header.U32();
    const uint32_t file_size = header.U32();
    const uint64_t offset = header.U32();
    header.Skip(12);  // Relocations and line numbers.
    if (offset + file_size > bytes.size()) return std::nullopt;
    if ((header.U32() & kExecutable) != 0) image.code.push_back({address, size, offset});
    if (const uint64_t into = debug_address - address; into < file_size && image.id.empty()) {
      ReadDebugDirectory(ReaderAt(bytes, offset + into).Bytes(debug_size), image);
    }
  }
  return header.ok() ? std::optional(image) : std::nullopt;
}

std::optional<Image> ReadPdbImage(absl::string_view bytes) {
  constexpr uint32_t kInfoStream = 1;
  constexpr uint32_t kDbiStream = 3;
  const PdbStreams streams(bytes);
  ByteReader info = ReaderAt(streams.FirstBlockOf(kInfoStream), 12);
  const std::string guid = ReadGuid(info);
  // The first stream has an age too, but tools that edit a PDB raise that one.
  ByteReader dbi = ReaderAt(streams.FirstBlockOf(kDbiStream), 8);
  Image image = {bytes, absl::StrCat(guid, absl::Hex(dbi.U32()))};
  image.has_debug_info = image.is_debug_only = true;
  return info.ok() && dbi.ok() ? std::optional(image) : std::nullopt;
}

}  // namespace profconv
