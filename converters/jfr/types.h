#ifndef PROFCONV_CONVERTERS_JFR_TYPES_H_
#define PROFCONV_CONVERTERS_JFR_TYPES_H_

// The types that a chunk declares, and the decoding of their values. No layout is assumed: writers
// and their versions differ in which fields they have, and in what order.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "converters/jfr/cursor.h"

namespace profconv::jfr {

enum class Encoding : uint8_t { kVarint, kByte, kFloat, kDouble, kString, kFields };

struct Type;

struct Field {
  std::string name;
  const Type* type = nullptr;
  Encoding encoding = Encoding::kVarint;  // Of one item. A key into a pool is a varint.
  bool is_key = false;
  bool is_array = false;
  int64_t unit_nanos = 0;  // Of a span of time. 0 for ticks.
};

struct Type {
  uint64_t id = 0;
  size_t index = 0;  // Among the chunk's types.
  std::string name;
  Encoding encoding = Encoding::kFields;
  std::vector<Field> fields;

  // The field's position, or fields.size() if there is none.
  size_t Find(absl::string_view field) const;
};

// Fields point to types, so this cannot be copied.
class Types {
 public:
  // `body` is that of a metadata record. Gives nothing if it is damaged.
  static std::optional<Types> Parse(absl::string_view body);

  Types() = default;
  Types(Types&&) = default;
  Types& operator=(Types&&) = default;

  const std::vector<Type>& all() const { return types_; }

  // Null if there is none.
  const Type* Find(uint64_t id) const;
  const Type* Find(absl::string_view name) const;

 private:
  std::vector<Type> types_;
  absl::flat_hash_map<uint64_t, const Type*> by_id_;
};

// Steps over one value.
void Skip(const Type& type, Cursor& cursor);
void Skip(const Field& field, Cursor& cursor);

// The bits of an integer, a key or a float. Steps over any other field, and gives zero.
uint64_t ReadRareNumber(const Field& field, Cursor& cursor);

// Reads a value of `type`, and sets `numbers` to what each field holds. It needs room for one more,
// which stays zero, so that what Type::Find gives is always an index into it.
inline void ReadNumbers(const Type& type, Cursor& cursor, uint64_t* numbers) {
  for (const Field& field : type.fields) {
    const bool is_plain = field.encoding == Encoding::kVarint && !field.is_array;
    if (is_plain) {
      *numbers++ = cursor.Varint();
    } else {
      // The copy lets the cursor itself stay in registers.
      Cursor copy = cursor;
      *numbers++ = ReadRareNumber(field, copy);
      cursor = copy;
    }
  }
}

}  // namespace profconv::jfr

#endif  // PROFCONV_CONVERTERS_JFR_TYPES_H_
