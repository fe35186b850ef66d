#ifndef PROFCONV_CONVERTERS_PSTATS_MARSHAL_H_
#define PROFCONV_CONVERTERS_PSTATS_MARSHAL_H_

// The part of Python's marshal encoding that plain data needs, of Python 2 and 3. Code objects and
// all else are refused.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "base/io/byte_reader.h"

namespace profconv::pstats {

// Set in a type byte if later values may refer to this one.
inline constexpr uint8_t kReferableFlag = 0x80;

struct Value {
  enum Kind : uint8_t { kOther, kInteger, kReal, kText, kTuple, kDictionary };

  Kind kind = kOther;
  uint32_t size = 0;  // Of a container: its items. A dictionary's keys and values alternate.
  int64_t integer =
      0;            // Also where a container's items start, and a number that equal texts share.
  double real = 0;  // Of an integer too.

  bool is_number() const { return kind == kInteger || kind == kReal; }
};

class Marshal {
 public:
  // The bytes must outlive this.
  explicit Marshal(absl::string_view bytes) : reader_(bytes), size_(bytes.size()) {}

  bool at_end() const { return reader_.empty(); }

  // Reads what one call of marshal.dump wrote. An error names the byte, but no input.
  absl::Status Read(Value& value);

  // Empty for what is no container. It lives until the next Read.
  absl::Span<const Value> ItemsOf(const Value& value) const {
    if (value.size == 0) return {};
    return {&items_[value.integer], value.size};
  }

  absl::string_view TextOf(const Value& value) const { return texts_[value.integer]; }

 private:
  Value ReadValue(int depth);
  Value ReadPayload(char type, int depth);
  Value ReadItems(Value::Kind kind, uint64_t count, int depth);
  Value ReadText(size_t size);
  Value ReadLong();
  Value Pick(const std::vector<Value>& values);
  Value Fail();

  ByteReader reader_;
  size_t size_;
  size_t fault_ = SIZE_MAX;  // Where damage was found.
  std::vector<Value> items_;
  std::vector<Value> open_items_;  // Of the containers that are being read.
  std::vector<Value> referable_;
  std::vector<Value> interned_;  // Python 2 refers only to these.
  std::vector<absl::string_view> texts_;
  absl::flat_hash_map<absl::string_view, int64_t> text_numbers_;
};

}  // namespace profconv::pstats

#endif  // PROFCONV_CONVERTERS_PSTATS_MARSHAL_H_
