#include "unwind/tables/cfi_entry.h"

#include "unwind/tables/row.h"

namespace profconv::unwind {
namespace {

// DW_EH_PE: the low half of an encoding is a format, and the high half what it is relative to.
enum Encoding : uint8_t {
  kNative = 0x00,
  kUleb128 = 0x01,
  kUnsigned2 = 0x02,
  kUnsigned4 = 0x03,
  kUnsigned8 = 0x04,
  kSleb128 = 0x09,
  kSigned2 = 0x0a,
  kSigned4 = 0x0b,
  kSigned8 = 0x0c,
  kFormatMask = 0x0f,
  kRelativeToItself = 0x10,
};

std::optional<uint64_t> ReadNumber(const FrameSection& section, uint8_t encoding,
                                   ByteReader& reader) {
  switch (encoding & kFormatMask) {
    case kNative:
      return section.address_size == 4 ? reader.U32() : reader.U64();
    case kUnsigned8:
    case kSigned8:
      return reader.U64();
    case kUleb128:
      return reader.Uleb128();
    case kUnsigned2:
      return reader.U16();
    case kUnsigned4:
      return reader.U32();
    case kSleb128:
      return reader.Sleb128();
    case kSigned2:
      return static_cast<int16_t>(reader.U16());
    case kSigned4:
      return static_cast<int32_t>(reader.U32());
    default:
      return std::nullopt;
  }
}

struct Entry {
  std::optional<uint64_t> cie_offset;  // Nothing for a CIE.
  absl::string_view body;
  uint64_t end = 0;
};

std::optional<Entry> ReadEntry(const FrameSection& section, uint64_t offset) {
  ByteReader reader(section.bytes, section.order);
  reader.Seek(offset);
  uint64_t size = reader.U32();
  const bool is_long = size == UINT32_MAX;
  if (is_long) size = reader.U64();
  const uint64_t id_offset = reader.position();
  ByteReader body(reader.Bytes(size), section.order);
  const bool has_long_id = is_long && section.is_debug_frame;
  const uint64_t id = has_long_id ? body.U64() : body.U32();
  if (!body.ok()) return std::nullopt;  // Also the terminator, whose size is zero.
  Entry entry = {std::nullopt, body.rest(), reader.position()};
  if (section.is_debug_frame) {
    if (id != (has_long_id ? UINT64_MAX : UINT32_MAX)) entry.cie_offset = id;
  } else if (id != 0) {
    entry.cie_offset = id_offset - id;
  }
  return entry;
}

// Each letter of a CIE's augmentation may have data, in the same order.
bool ReadAugmentation(const FrameSection& section, absl::string_view letters, ByteReader& reader,
                      Cie& cie) {
  if (letters.empty()) return true;
  cie.has_augmentation_data = letters[0] == 'z';
  ByteReader data(reader.Bytes(cie.has_augmentation_data ? reader.Uleb128() : 0), reader.order());
  for (const char letter : letters.substr(cie.has_augmentation_data ? 1 : 0)) {
    switch (letter) {
      case 'R':
        cie.pointer_encoding = data.U8();
        break;
      case 'S':
        cie.is_signal = true;
        break;
      case 'L':  // The encoding of exception tables.
        data.U8();
        break;
      case 'P':  // The personality routine.
        if (!ReadNumber(section, data.U8(), data)) return false;
        break;
      case 'B':  // Return addresses are signed with AArch64's other key.
      case 'G':  // The frame's memory is tagged.
        break;
      default:
        return false;
    }
  }
  return data.ok();
}

std::optional<Cie> ReadCie(const FrameSection& section, uint64_t offset) {
  const std::optional<Entry> entry = ReadEntry(section, offset);
  if (!entry || entry->cie_offset) return std::nullopt;
  ByteReader reader(entry->body, section.order);
  const uint8_t version = reader.U8();
  if (version != 1 && version != 3 && version != 4) return std::nullopt;
  constexpr size_t kMostLetters = 16;
  const absl::string_view letters = ByteReader(reader.rest().substr(0, kMostLetters)).CString();
  if (reader.Bytes(letters.size() + 1).find('\0') != letters.size()) return std::nullopt;
  if (version == 4) {
    const uint8_t address_size = reader.U8();
    const uint8_t segment_size = reader.U8();
    if (address_size != section.address_size || segment_size != 0) return std::nullopt;
  }
  Cie cie;
  cie.code_factor = reader.Uleb128();
  cie.data_factor = reader.Sleb128();
  const uint64_t return_column = section.Column(version == 1 ? reader.U8() : reader.Uleb128());
  if (return_column >= Row::kColumns || !ReadAugmentation(section, letters, reader, cie) ||
      !reader.ok()) {
    return std::nullopt;
  }
  cie.return_column = return_column;
  cie.instructions = reader.rest();
  return cie;
}

}  // namespace

std::optional<ElfAddress> ReadPointer(const FrameSection& section, uint8_t encoding,
                                      ByteReader& reader) {
  if (reader.empty()) return std::nullopt;
  const ElfAddress place = section.address + (reader.rest().data() - section.bytes.data());
  const std::optional<uint64_t> number = ReadNumber(section, encoding, reader);
  if (!number || !reader.ok()) return std::nullopt;
  const int relation = encoding & ~kFormatMask;
  if (relation == kRelativeToItself) return place + *number;
  return relation == 0 ? std::optional(ElfAddress(*number)) : std::nullopt;
}

std::optional<uint64_t> SkipEntry(const FrameSection& section, uint64_t offset) {
  const std::optional<Entry> entry = ReadEntry(section, offset);
  return entry ? std::optional(entry->end) : std::nullopt;
}

std::optional<Fde> ReadFde(const FrameSection& section, uint64_t offset) {
  const std::optional<Entry> entry = ReadEntry(section, offset);
  if (!entry || !entry->cie_offset) return std::nullopt;
  const std::optional<Cie> cie = ReadCie(section, *entry->cie_offset);
  if (!cie) return std::nullopt;
  ByteReader reader(entry->body, section.order);
  const std::optional<ElfAddress> start = ReadPointer(section, cie->pointer_encoding, reader);
  const std::optional<uint64_t> size = ReadNumber(section, cie->pointer_encoding, reader);
  if (cie->has_augmentation_data) reader.Skip(reader.Uleb128());
  if (!start || !size || !reader.ok()) return std::nullopt;
  return Fde{*cie, *start, *size, reader.rest()};
}

}  // namespace profconv::unwind
