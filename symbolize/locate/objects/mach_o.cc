// A Mach-O file is a header and a list of load commands. A fat one is a big-endian table of such
// files. The numbers are those of Apple's <mach-o/loader.h> and <mach-o/fat.h>.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "base/io/byte_reader.h"
#include "symbolize/locate/objects/headers.h"

namespace profconv {
namespace {

using Image = ForeignFile::Image;

constexpr uint32_t kMagic32 = 0xfeedface;
constexpr uint32_t kMagic64 = 0xfeedfacf;
constexpr uint32_t kFatMagic32 = 0xcafebabe;
constexpr uint32_t kFatMagic64 = 0xcafebabf;
// A Java class has the fat magic number too, and then a version that is larger than this.
constexpr uint32_t kMaxFatImages = 32;

constexpr uint32_t kDsymFile = 10;
constexpr uint32_t kSegment32 = 0x1;
constexpr uint32_t kSegment64 = 0x19;
constexpr uint32_t kUuid = 0x1b;
constexpr uint32_t kHasInstructions = 0x80000400;

std::optional<ByteOrder> OrderOfThin(absl::string_view bytes) {
  for (const ByteOrder order : {ByteOrder::kLittle, ByteOrder::kBig}) {
    const uint32_t magic = ByteReader(bytes, order).U32();
    if (magic == kMagic32 || magic == kMagic64) return order;
  }
  return std::nullopt;
}

absl::string_view ProcessorOf(uint32_t type) {
  constexpr uint32_t kX86 = 7;
  constexpr uint32_t kArm = 12;
  constexpr uint32_t kIs64Bit = 0x01000000;
  if (type == (kArm | kIs64Bit)) return "aarch64";
  return type == (kX86 | kIs64Bit) ? "x86_64" : type == kX86 ? "i686" : "";
}

bool ReadSegment(ByteReader command, bool is_64_bit, Image& image) {
  const auto word = [&] { return is_64_bit ? command.U64() : command.U32(); };
  const absl::string_view name = command.PaddedString(16);
  const uint64_t address = word();
  const uint64_t size = word();
  const uint64_t offset = word();
  const uint64_t file_size = word();
  command.Skip(8);  // Rights.
  const uint32_t section_count = command.U32();
  command.U32();  // Flags.
  if (name == "__TEXT") {
    image.base = address;
    image.text_size = size;
  }
  if (image.text_size != 0) image.size = std::max(image.size, address + size - image.base);
  for (uint32_t i = 0; i < section_count && command.ok(); ++i) {
    image.has_debug_info |= command.PaddedString(16) == "__debug_info";
    command.Skip(16);  // The segment's name.
    const ForeignFile::Code code = {word() - image.base, word(), command.U32()};
    command.Skip(12);  // Alignment and relocations.
    if ((command.U32() & kHasInstructions) != 0) image.code.push_back(code);
    command.Skip(is_64_bit ? 12 : 8);
  }
  return command.ok() && file_size <= image.bytes.size() &&
         offset <= image.bytes.size() - file_size;
}

std::optional<Image> ReadThin(absl::string_view bytes) {
  const std::optional<ByteOrder> order = OrderOfThin(bytes);
  if (!order) return std::nullopt;
  Image image = {bytes};
  ByteReader reader(bytes, *order);
  const bool is_64_bit = reader.U32() == kMagic64;
  image.processor = ProcessorOf(reader.U32());
  reader.U32();  // Its model.
  image.is_debug_only = reader.U32() == kDsymFile;
  const uint32_t command_count = reader.U32();
  reader.Skip(is_64_bit ? 12 : 8);
  for (uint32_t i = 0; i < command_count && reader.ok(); ++i) {
    const uint32_t kind = reader.U32();
    ByteReader command(reader.Bytes(uint64_t{reader.U32()} - 8), *order);
    if (kind == kUuid) image.id = absl::BytesToHexString(command.Bytes(16));
    const bool is_segment = kind == kSegment32 || kind == kSegment64;
    if (is_segment && !ReadSegment(command, kind == kSegment64, image)) return std::nullopt;
  }
  return reader.ok() ? std::optional(std::move(image)) : std::nullopt;
}

}  // namespace

bool IsMachO(absl::string_view start) {
  ByteReader reader(start, ByteOrder::kBig);
  const uint32_t magic = reader.U32();
  return OrderOfThin(start) ||
         ((magic == kFatMagic32 || magic == kFatMagic64) && reader.U32() <= kMaxFatImages);
}

std::vector<Image> ReadMachOImages(absl::string_view bytes) {
  std::vector<absl::string_view> slices;
  if (OrderOfThin(bytes)) {
    slices.push_back(bytes);
  } else {
    ByteReader table(bytes, ByteOrder::kBig);
    const bool is_64_bit = table.U32() == kFatMagic64;
    for (uint32_t left = table.U32(); left > 0; --left) {
      table.Skip(8);  // The processor.
      ByteReader file(bytes);
      file.Skip(is_64_bit ? table.U64() : table.U32());
      slices.push_back(file.Bytes(is_64_bit ? table.U64() : table.U32()));
      table.Skip(is_64_bit ? 8 : 4);  // Alignment.
    }
  }
  std::vector<Image> images;
  for (const absl::string_view slice : slices) {
    std::optional<Image> image = ReadThin(slice);
    // What is left of a fat file must not pass for the only image.
    if (!image) return {};
    images.push_back(*std::move(image));
  }
  return images;
}

}  // namespace profconv
