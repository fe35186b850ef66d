#ifndef PROFCONV_BASE_PROTOBUF_FIELD_READER_H_
#define PROFCONV_BASE_PROTOBUF_FIELD_READER_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/strings/string_view.h"
#include "base/io/byte_reader.h"

namespace profconv::protobuf {

// Walks the fields of a message in memory. Unlike generated code, it copies nothing, reads the
// start of a cut message, and shows wire types, which tell some formats and their releases apart.

enum WireType : uint8_t { kVarint = 0, kFixed64 = 1, kDelimited = 2, kFixed32 = 5 };

struct Field {
  uint64_t number = 0;
  uint64_t type = kVarint;
  uint64_t value = 0;       // Unless it is kDelimited.
  absl::string_view bytes;  // If it is.
};

class FieldReader {
 public:
  explicit FieldReader(absl::string_view message) : reader_(message) {}

  // Gives false at the end, and at a field that is cut short or is none. Of a cut one, `field` has
  // as many bytes as there are.
  bool Next(Field& field) {
    field = {};
    if (reader_.empty() || !ok_) return false;
    const uint64_t key = reader_.Uleb128();
    field.number = key >> 3;
    field.type = key & 7;
    if (field.type == kVarint) {
      field.value = reader_.Uleb128();
    } else if (field.type == kFixed64 || field.type == kFixed32) {
      field.value = field.type == kFixed64 ? reader_.U64() : reader_.U32();
    } else if (field.type == kDelimited) {
      const uint64_t size = reader_.Uleb128();
      field.bytes = reader_.rest().substr(0, size);
      reader_.Skip(size);
    } else {
      ok_ = false;
    }
    ok_ = ok_ && reader_.ok() && field.number != 0;
    if (ok_) position_ = reader_.position();
    return ok_;
  }

  bool ok() const { return ok_; }
  // Past the last whole field.
  size_t position() const { return position_; }

 private:
  ByteReader reader_;
  size_t position_ = 0;
  bool ok_ = true;
};

// Calls `visit` with each field. Gives false if the message is damaged.
template <typename Visit>
bool ForEachField(absl::string_view message, const Visit& visit) {
  FieldReader reader(message);
  for (Field field; reader.Next(field);) visit(field);
  return reader.ok();
}

// The first length-delimited field of a number, or as much of it as a cut message has.
inline std::optional<absl::string_view> FindStart(absl::string_view message, uint64_t number) {
  FieldReader reader(message);
  for (bool more = true; more;) {
    Field field;
    more = reader.Next(field);
    if (field.number == number && field.type == kDelimited) return field.bytes;
  }
  return std::nullopt;
}

// Adds the one or many numbers in a field of a repeated type. `packing` is the items' wire type.
template <typename T>
bool AppendNumbers(const Field& field, std::vector<T>& numbers, WireType packing = kVarint) {
  if (field.type != kDelimited) numbers.push_back(static_cast<T>(field.value));
  ByteReader reader(field.bytes);
  while (!reader.empty())
    numbers.push_back(static_cast<T>(packing == kVarint ? reader.Uleb128() : reader.U64()));
  return reader.ok();
}

}  // namespace profconv::protobuf

#endif  // PROFCONV_BASE_PROTOBUF_FIELD_READER_H_
