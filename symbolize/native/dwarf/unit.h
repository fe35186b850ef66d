#ifndef PROFCONV_SYMBOLIZE_NATIVE_DWARF_UNIT_H_
#define PROFCONV_SYMBOLIZE_NATIVE_DWARF_UNIT_H_

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <tuple>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "base/io/byte_reader.h"
#include "profile/address.h"
#include "symbolize/native/dwarf/entries.h"

namespace profconv::dwarf {

// The decompressed sections of one file. Any may be empty.
struct Sections {
  ByteOrder order = ByteOrder::kLittle;
  absl::string_view info;
  absl::string_view abbrev;
  absl::string_view str;
  absl::string_view str_offsets;
  absl::string_view line;
  absl::string_view line_str;
  absl::string_view addr;
  absl::string_view ranges;
  absl::string_view rnglists;
  absl::string_view aranges;
};

using RangeVisitor = absl::FunctionRef<void(ElfAddress start, ElfAddress limit)>;

// Whether a range is one of code that was linked. Linkers move what they discard to 0, 1 or the
// top.
inline bool IsLive(uint64_t start, uint64_t limit) { return start > 1 && start < limit; }

class DwarfFile;
class Unit;

// An entry somewhere in a file or in its supplement.
struct EntryPlace {
  const Unit* unit = nullptr;  // Null if there is no such place.
  uint64_t offset = 0;         // In the unit.
};

// One unit of .debug_info, and the meaning of the values in it. Immutable.
class Unit {
 public:
  // The unit at an offset, or null if it is damaged. With `root_only`, no other entry can be read,
  // which saves compiling all the abbreviations.
  static std::unique_ptr<Unit> Open(const DwarfFile& file, uint64_t offset, bool root_only);

  const Sections& sections() const;
  const Encoding& encoding() const { return encoding_; }
  const Entry& root() const { return root_; }

  // What ties a skeleton to its split unit.
  std::optional<uint64_t> dwo_id() const { return dwo_id_; }

  // A reader of the whole unit, at its root or at an entry's offset.
  ByteReader Reader() const { return Reader(root_offset_); }
  ByteReader Reader(uint64_t offset) const;
  bool Read(ByteReader& reader, Entry& entry) const { return abbreviations_->Read(reader, entry); }

  // Empty or null where the field is absent or damaged.
  absl::string_view Text(const Entry& entry, Field field) const;
  EntryPlace Follow(const Entry& entry, Field field) const;

  // For a value that is not text in place.
  absl::string_view Text(const Value& value) const;

  // Visits the code of an entry.
  void ForEachRange(const Entry& entry, RangeVisitor visit) const;

  // The size of the largest of the unit's sections that the linker discarded.
  uint64_t LargestDiscarded() const;

 private:
  using StatedRangeVisitor = absl::FunctionRef<void(uint64_t start, uint64_t limit)>;

  Unit(const DwarfFile& file, uint64_t offset) : file_(file), offset_(offset) {}

  bool ReadHeader(uint64_t& abbreviations_offset);
  void ReadBases();
  uint64_t Item(absl::string_view table, uint64_t base, uint64_t index, size_t size) const;
  uint64_t IndexedAddress(uint64_t index) const;
  std::optional<uint64_t> AddressOf(const Value& value) const;
  void ForEachStatedRange(const Entry& entry, StatedRangeVisitor visit) const;  // Live or not.
  void ForEachOldRange(uint64_t offset, StatedRangeVisitor visit) const;
  void ForEachListedRange(uint64_t offset, StatedRangeVisitor visit) const;

  const DwarfFile& file_;
  uint64_t offset_;
  absl::string_view bytes_;  // From its length on.
  Encoding encoding_;
  uint64_t root_offset_ = 0;
  std::shared_ptr<const Abbreviations> abbreviations_;
  Entry root_;
  std::optional<uint64_t> dwo_id_;
  uint64_t base_address_ = 0;
  uint64_t addr_base_ = 0;
  uint64_t str_offsets_base_ = 0;
  uint64_t rnglists_base_ = 0;
  uint64_t ranges_base_ = 0;
};

// The units of one file, each opened when it is first needed. Threads may share it.
class DwarfFile {
 public:
  // `supplement` is the file's dwz file. `skeleton` is given for split DWARF. Both may be null, and
  // must otherwise outlive it, as must the sections' bytes.
  DwarfFile(const Sections& sections, const DwarfFile* supplement, const Unit* skeleton);

  const Sections& sections() const { return sections_; }
  const DwarfFile* supplement() const { return supplement_; }
  const Unit* skeleton() const { return skeleton_; }

  // Ascending.
  const std::vector<uint64_t>& unit_offsets() const { return offsets_; }

  // Whether the units fill .debug_info, as they do unless it is damaged.
  bool is_whole() const { return is_whole_; }

  // Null if it is damaged.
  const Unit* unit(size_t index) const;

  EntryPlace PlaceOf(uint64_t offset) const;
  // Whether that was asked for a place that is in no sound unit.
  bool missed_a_place() const { return missed_a_place_; }

  // Compiled once for all the units that share them.
  std::shared_ptr<const Abbreviations> AbbreviationsAt(uint64_t offset,
                                                       const Encoding& encoding) const;

 private:
  struct Slot {
    std::once_flag once;
    std::unique_ptr<Unit> unit;
  };

  Sections sections_;
  const DwarfFile* supplement_;
  const Unit* skeleton_;
  std::vector<uint64_t> offsets_;
  bool is_whole_ = true;
  mutable std::vector<Slot> slots_;
  mutable std::atomic<bool> missed_a_place_ = false;
  mutable std::mutex mutex_;
  mutable std::map<std::tuple<uint64_t, uint16_t, uint8_t, uint8_t>,
                   std::shared_ptr<const Abbreviations>>
      abbreviations_;
};

}  // namespace profconv::dwarf

#endif  // PROFCONV_SYMBOLIZE_NATIVE_DWARF_UNIT_H_
