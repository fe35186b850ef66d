#ifndef PROFCONV_SYMBOLIZE_NATIVE_DWARF_ENTRIES_H_
#define PROFCONV_SYMBOLIZE_NATIVE_DWARF_ENTRIES_H_

// Decodes the entries of .debug_info. Of their attributes only those in Field are kept.

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/strings/string_view.h"
#include "base/io/byte_reader.h"
#include "symbolize/native/dwarf/constants.h"

namespace profconv::dwarf {

// What the sizes of values depend on.
struct Encoding {
  uint16_t version = 0;
  uint8_t address_size = 0;
  uint8_t offset_size = 4;
};

// An unsigned number of up to 8 bytes. Larger ones are skipped and give 0.
uint64_t ReadSized(ByteReader& reader, size_t size);

// Reads the length with which units and tables start, and gives what it covers.
absl::string_view ReadLengthAndBody(ByteReader& reader, uint8_t& offset_size);

// Whether an entry with this tag is a part of the names of the functions in it.
inline bool IsNamedScope(uint16_t tag) {
  return tag == kTagNamespace || tag == kTagClass || tag == kTagStructure || tag == kTagUnion;
}

// An attribute as it is stored. For text in place and for what is no one number, `number` is its
// position in the reader.
struct Value {
  uint16_t form;
  uint64_t number;
};

// An unknown form fails the reader.
Value ReadValue(ByteReader& reader, uint16_t form, const Encoding& encoding);

enum Field : uint8_t {
  kSibling,
  kName,
  kLinkageName,
  kLowPc,
  kHighPc,
  kRanges,
  kAbstractOrigin,
  kSpecification,
  kDeclLine,
  kCallFile,
  kCallLine,
  kCallColumn,
  // Of a unit.
  kLanguage,
  kStmtList,
  kCompDir,
  kDwoName,
  kDwoId,
  kAddrBase,
  kStrOffsetsBase,
  kRnglistsBase,
  kGnuRangesBase,
  kFieldCount,
};

struct Entry {
  bool Has(Field field) const { return (present >> field & 1) != 0; }
  uint64_t Number(Field field) const { return Has(field) ? values[field].number : 0; }

  uint16_t tag = 0;  // 0 ends a list of siblings.
  bool has_children = false;
  uint32_t present = 0;
  std::array<Value, kFieldCount> values;  // Only the present ones are set.
};

// A table of abbreviations, compiled so that reading an entry jumps over all that is not kept.
class Abbreviations {
 public:
  // Given `last_code`, the table ends with that one.
  Abbreviations(absl::string_view table, const Encoding& encoding, uint64_t last_code = 0);

  // Gives false if the entry is damaged.
  bool Read(ByteReader& reader, Entry& entry) const;

 private:
  struct Step {
    uint32_t skip_before;
    uint16_t form;
    Field field;  // kFieldCount for a value that has no fixed size and is not kept.
    int8_t size;  // Negative if the form does not fix it.
    int64_t constant;
  };
  struct Shape {
    uint64_t code;
    uint16_t tag;
    bool has_children;
    uint32_t first_step;
    uint32_t end_step;
    uint32_t skip_after;
  };

  bool Compile(ByteReader& reader, uint64_t code);
  const Shape* Find(uint64_t code) const;

  Encoding encoding_;
  std::vector<Shape> shapes_;  // By code.
  std::vector<Step> steps_;
};

}  // namespace profconv::dwarf

#endif  // PROFCONV_SYMBOLIZE_NATIVE_DWARF_ENTRIES_H_
