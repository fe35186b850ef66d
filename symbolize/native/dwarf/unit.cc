#include "symbolize/native/dwarf/unit.h"

#include <algorithm>

#include "symbolize/native/dwarf/constants.h"
#include "symbolize/native/elf/elf_file.h"

namespace profconv::dwarf {
namespace {

enum RangeListEntry : uint8_t {
  kEndOfList,
  kBaseAddressx,
  kStartxEndx,
  kStartxLength,
  kOffsetPair,
  kBaseAddress,
  kStartEnd,
  kStartLength,
};

// A distance from discarded code could land in code that was kept.
uint64_t Past(uint64_t base, uint64_t distance) {
  return IsLive(base, UINT64_MAX - 1) ? base + distance : base;
}

absl::string_view From(absl::string_view section, uint64_t offset) {
  return section.substr(std::min<uint64_t>(offset, section.size()));
}

}  // namespace

std::unique_ptr<Unit> Unit::Open(const DwarfFile& file, uint64_t offset, bool root_only) {
  std::unique_ptr<Unit> unit(new Unit(file, offset));
  uint64_t table = 0;
  if (!unit->ReadHeader(table)) return nullptr;
  unit->abbreviations_ =
      root_only ? std::make_shared<Abbreviations>(From(file.sections().abbrev, table),
                                                  unit->encoding_, unit->Reader().Uleb128())
                : file.AbbreviationsAt(table, unit->encoding_);
  ByteReader reader = unit->Reader();
  if (!unit->Read(reader, unit->root_)) return nullptr;
  unit->ReadBases();
  return unit;
}

const Sections& Unit::sections() const { return file_.sections(); }

bool Unit::ReadHeader(uint64_t& abbreviations_offset) {
  ByteReader outer(From(sections().info, offset_), sections().order);
  const size_t body_size = ReadLengthAndBody(outer, encoding_.offset_size).size();
  if (!outer.ok()) return false;
  bytes_ = sections().info.substr(offset_, outer.position());
  ByteReader reader = Reader(bytes_.size() - body_size);
  encoding_.version = reader.U16();
  if (encoding_.version >= 5) {
    const uint8_t type = reader.U8();
    encoding_.address_size = reader.U8();
    abbreviations_offset = ReadSized(reader, encoding_.offset_size);
    if (type == kUnitSkeleton || type == kUnitSplitCompile) dwo_id_ = reader.U64();
    if (type == kUnitType || type == kUnitSplitType) reader.Skip(8 + encoding_.offset_size);
  } else {
    abbreviations_offset = ReadSized(reader, encoding_.offset_size);
    encoding_.address_size = reader.U8();
  }
  root_offset_ = reader.position();
  return reader.ok() && encoding_.version >= 2 && encoding_.version <= 5 &&
         (encoding_.address_size == 4 || encoding_.address_size == 8);
}

void Unit::ReadBases() {
  if (root_.Has(kDwoId)) dwo_id_ = root_.Number(kDwoId);
  if (const Unit* skeleton = file_.skeleton()) {
    // A split unit's own tables start right after their headers.
    const uint64_t length_size = encoding_.offset_size == 8 ? 12 : 4;
    str_offsets_base_ = encoding_.version >= 5 ? length_size + 4 : 0;
    rnglists_base_ = length_size + 8;
    addr_base_ = skeleton->addr_base_;
    base_address_ = skeleton->base_address_;
    ranges_base_ = skeleton->root_.Number(kGnuRangesBase);
    return;
  }
  str_offsets_base_ = root_.Number(kStrOffsetsBase);
  rnglists_base_ = root_.Number(kRnglistsBase);
  addr_base_ = root_.Number(kAddrBase);
  if (root_.Has(kLowPc)) base_address_ = AddressOf(root_.values[kLowPc]).value_or(0);
}

ByteReader Unit::Reader(uint64_t offset) const {
  ByteReader reader(bytes_, sections().order);
  reader.Seek(offset);
  return reader;
}

uint64_t Unit::Item(absl::string_view table, uint64_t base, uint64_t index, size_t size) const {
  ByteReader reader(From(table, base), sections().order);
  reader.Array(index, size);
  const uint64_t item = ReadSized(reader, size);
  return reader.ok() ? item : UINT64_MAX;
}

uint64_t Unit::IndexedAddress(uint64_t index) const {
  return Item(sections().addr, addr_base_, index, encoding_.address_size);
}

std::optional<uint64_t> Unit::AddressOf(const Value& value) const {
  if (value.form == kFormAddr) return value.number;
  // Clang's two ways to spare relocations: an indexed address, and a distance from it.
  if (value.form == kFormLlvmAddrxOffset) {
    ByteReader reader = Reader(value.number);
    const uint64_t base = IndexedAddress(reader.Uleb128());
    return Past(base, reader.U32());
  }
  if (value.form == kFormExprloc) {
    constexpr uint8_t kOpAddrx = 0xa1;
    constexpr uint8_t kOpConst4u = 0x0c;
    ByteReader block = Reader(value.number);
    ByteReader reader(block.Bytes(block.Uleb128()), sections().order);
    if (reader.U8() != kOpAddrx) return std::nullopt;
    const uint64_t base = IndexedAddress(reader.Uleb128());
    return Past(base, reader.U8() == kOpConst4u ? reader.U32() : 0);
  }
  const bool is_index = value.form == kFormAddrx || value.form == kFormGnuAddrIndex ||
                        (value.form >= kFormAddrx1 && value.form <= kFormAddrx4);
  return is_index ? std::optional(IndexedAddress(value.number)) : std::nullopt;
}

absl::string_view Unit::Text(const Entry& entry, Field field) const {
  if (!entry.Has(field)) return {};
  const Value& value = entry.values[field];
  return value.form == kFormString ? StringAt(bytes_, value.number) : Text(value);
}

absl::string_view Unit::Text(const Value& value) const {
  if (value.form == kFormStrp) return StringAt(sections().str, value.number);
  if (value.form == kFormLineStrp) return StringAt(sections().line_str, value.number);
  if (value.form == kFormGnuStrpAlt || value.form == kFormStrpSup) {
    const DwarfFile* supplement = file_.supplement();
    return supplement != nullptr ? StringAt(supplement->sections().str, value.number) : "";
  }
  const bool is_index = value.form == kFormStrx || value.form == kFormGnuStrIndex ||
                        (value.form >= kFormStrx1 && value.form <= kFormStrx4);
  if (!is_index) return {};
  return StringAt(sections().str, Item(sections().str_offsets, str_offsets_base_, value.number,
                                       encoding_.offset_size));
}

EntryPlace Unit::Follow(const Entry& entry, Field field) const {
  if (!entry.Has(field)) return {};
  const auto [form, offset] = entry.values[field];
  if (form >= kFormRef1 && form <= kFormRefUdata) return {this, offset};
  if (form == kFormRefAddr) return file_.PlaceOf(offset);
  const bool is_elsewhere = form == kFormGnuRefAlt || form == kFormRefSup4 || form == kFormRefSup8;
  return is_elsewhere && file_.supplement() ? file_.supplement()->PlaceOf(offset) : EntryPlace();
}

void Unit::ForEachRange(const Entry& entry, RangeVisitor visit) const {
  ForEachStatedRange(entry, [&](uint64_t start, uint64_t limit) {
    if (IsLive(start, limit)) visit(ElfAddress(start), ElfAddress(limit));
  });
}

uint64_t Unit::LargestDiscarded() const {
  uint64_t size = 0;
  ForEachStatedRange(root_, [&](uint64_t start, uint64_t limit) {
    if (start == 0) size = std::max(size, limit);
  });
  return size;
}

void Unit::ForEachStatedRange(const Entry& entry, StatedRangeVisitor visit) const {
  if (entry.Has(kLowPc) && entry.Has(kHighPc)) {
    const uint64_t start = AddressOf(entry.values[kLowPc]).value_or(0);
    visit(start, AddressOf(entry.values[kHighPc]).value_or(start + entry.Number(kHighPc)));
  } else if (entry.Has(kRanges)) {
    const auto [form, number] = entry.values[kRanges];
    if (encoding_.version < 5) return ForEachOldRange(ranges_base_ + number, visit);
    if (form != kFormRnglistx) return ForEachListedRange(number, visit);
    const uint64_t item = Item(sections().rnglists, rnglists_base_, number, encoding_.offset_size);
    if (item != UINT64_MAX) ForEachListedRange(rnglists_base_ + item, visit);
  }
}

void Unit::ForEachOldRange(uint64_t offset, StatedRangeVisitor visit) const {
  const uint64_t base_marker = encoding_.address_size == 8 ? UINT64_MAX : UINT32_MAX;
  ByteReader reader(From(sections().ranges, offset), sections().order);
  for (uint64_t base = base_address_;;) {
    const uint64_t start = ReadSized(reader, encoding_.address_size);
    const uint64_t limit = ReadSized(reader, encoding_.address_size);
    if (!reader.ok() || (start == 0 && limit == 0)) return;
    if (start == base_marker) {
      base = limit;
    } else if (base == base_address_ || IsLive(base, base + limit)) {
      visit(base + start, base + limit);
    }
  }
}

void Unit::ForEachListedRange(uint64_t offset, StatedRangeVisitor visit) const {
  ByteReader reader(From(sections().rnglists, offset), sections().order);
  const auto address = [&] { return ReadSized(reader, encoding_.address_size); };
  const auto indexed = [&] { return IndexedAddress(reader.Uleb128()); };
  uint64_t base = base_address_;
  while (true) {
    const uint8_t kind = reader.U8();
    if (kind == kEndOfList || kind > kStartLength) return;
    const uint64_t start = kind == kOffsetPair     ? base + reader.Uleb128()
                           : kind <= kStartxLength ? indexed()
                                                   : address();
    if (kind == kBaseAddress || kind == kBaseAddressx) {
      base = start;
      continue;
    }
    const uint64_t limit = kind == kStartxEndx ? indexed()
                           : kind == kStartEnd
                               ? address()
                               : (kind == kOffsetPair ? base : start) + reader.Uleb128();
    // Offsets from the base of discarded code could land in code that was kept.
    const bool is_discarded = kind == kOffsetPair && !IsLive(base, limit);
    if (reader.ok() && !is_discarded) visit(start, limit);
  }
}

DwarfFile::DwarfFile(const Sections& sections, const DwarfFile* supplement, const Unit* skeleton)
    : sections_(sections), supplement_(supplement), skeleton_(skeleton) {
  ByteReader reader(sections.info, sections.order);
  while (!reader.empty()) {
    const uint64_t offset = reader.position();
    uint8_t offset_size = 0;
    if (!ReadLengthAndBody(reader, offset_size).empty()) offsets_.push_back(offset);
  }
  is_whole_ = reader.ok();
  slots_ = std::vector<Slot>(offsets_.size());
}

const Unit* DwarfFile::unit(size_t index) const {
  Slot& slot = slots_[index];
  std::call_once(slot.once,
                 [&] { slot.unit = Unit::Open(*this, offsets_[index], /*root_only=*/false); });
  return slot.unit.get();
}

EntryPlace DwarfFile::PlaceOf(uint64_t offset) const {
  const size_t after =
      std::upper_bound(offsets_.begin(), offsets_.end(), offset) - offsets_.begin();
  const Unit* holder = after == 0 || offset >= sections_.info.size() ? nullptr : unit(after - 1);
  if (holder != nullptr) return {holder, offset - offsets_[after - 1]};
  missed_a_place_ = true;
  return {};
}

std::shared_ptr<const Abbreviations> DwarfFile::AbbreviationsAt(uint64_t offset,
                                                                const Encoding& encoding) const {
  const std::tuple key(offset, encoding.version, encoding.address_size, encoding.offset_size);
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    const auto known = abbreviations_.find(key);
    if (known != abbreviations_.end()) return known->second;
  }
  auto compiled = std::make_shared<const Abbreviations>(From(sections_.abbrev, offset), encoding);
  const std::lock_guard<std::mutex> lock(mutex_);
  return abbreviations_.emplace(key, std::move(compiled)).first->second;
}

}  // namespace profconv::dwarf
