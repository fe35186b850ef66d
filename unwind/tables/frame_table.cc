#include "unwind/tables/frame_table.h"

#include <algorithm>

#include "unwind/tables/cfi_entry.h"
#include "unwind/tables/cfi_program.h"

namespace profconv::unwind {
namespace {

// The header's table as all linkers write it: pairs of 32-bit distances from the header.
constexpr uint8_t kUsualTableEncoding = 0x3b;
constexpr size_t kPairSize = 8;

}  // namespace

FrameTable::FrameTable(const FrameSection& section, const FrameSection& header)
    : section_(section) {
  if (!UseHeader(header)) ListFunctions();
}

bool FrameTable::UseHeader(const FrameSection& header) {
  ByteReader reader(header.bytes, header.order);
  const uint8_t version = reader.U8();
  const uint8_t section_encoding = reader.U8();
  const uint8_t count_encoding = reader.U8();
  if (version != 1 || reader.U8() != kUsualTableEncoding) return false;
  if (!ReadPointer(header, section_encoding, reader)) return false;
  const std::optional<ElfAddress> count = ReadPointer(header, count_encoding, reader);
  if (!count) return false;
  header_address_ = header.address;
  header_table_ = reader.Array(count->value(), kPairSize);
  count_ = header_table_.size() / kPairSize;
  return count_ > 0;
}

void FrameTable::ListFunctions() {
  uint64_t offset = 0;
  while (const std::optional<uint64_t> next = SkipEntry(section_, offset)) {
    const std::optional<Fde> fde = ReadFde(section_, offset);
    // Linkers leave the entries of discarded functions in place, at address zero.
    if (fde && fde->size > 0 && fde->start != ElfAddress())
      listed_.emplace_back(fde->start, offset);
    offset = *next;
  }
  std::sort(listed_.begin(), listed_.end());
  count_ = listed_.size();
}

FrameTable::Function FrameTable::FunctionAt(size_t index) const {
  if (header_table_.empty()) return listed_[index];
  const auto field = [&](size_t at) {
    const char* pair = header_table_.data() + index * kPairSize;
    return header_address_ + static_cast<int32_t>(Load<uint32_t>(pair + at, section_.order));
  };
  return {field(0), field(4) - section_.address};
}

std::optional<Row> FrameTable::Find(ElfAddress address) const {
  size_t after = 0;  // The first function that starts after the address.
  for (size_t end = count_; after < end;) {
    const size_t middle = after + (end - after) / 2;
    if (FunctionAt(middle).first <= address) {
      after = middle + 1;
    } else {
      end = middle;
    }
  }
  if (after == 0) return std::nullopt;
  const std::optional<Fde> fde = ReadFde(section_, FunctionAt(after - 1).second);
  if (!fde || address - fde->start >= fde->size) return std::nullopt;
  std::optional<Row> row = RunCfiProgram(section_, *fde, address);
  if (!row) row.emplace();
  return row;
}

}  // namespace profconv::unwind
