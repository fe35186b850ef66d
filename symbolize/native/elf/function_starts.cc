#include "symbolize/native/elf/function_starts.h"

namespace profconv {

FunctionStarts::FunctionStarts(const ElfFile& file) : order_(file.order()) {
  // The version, and encodings of 4 bytes each, as all linkers write them.
  constexpr absl::string_view kUsualStart = "\x01\x1b\x03\x3b";
  const ElfFile::Section* section = file.FindSection(".eh_frame_hdr");
  if (section == nullptr) return;
  ByteReader reader = file.Reader(section->bytes);
  if (reader.Bytes(4) != kUsualStart) return;
  reader.Skip(4);  // Where .eh_frame is.
  base_ = section->address;
  pairs_ = reader.Array(reader.U32(), 8);
}

std::optional<ElfAddress> FunctionStarts::AtOrBefore(ElfAddress address) const {
  std::optional<ElfAddress> found;
  for (size_t low = 0, high = pairs_.size() / 8; low < high;) {
    const size_t middle = low + (high - low) / 2;
    const ElfAddress start =
        base_ + static_cast<int32_t>(Load<uint32_t>(&pairs_[8 * middle], order_));
    if (start > address) {
      high = middle;
    } else {
      found = start;
      low = middle + 1;
    }
  }
  return found;
}

}  // namespace profconv
