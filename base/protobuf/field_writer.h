#ifndef PROFCONV_BASE_PROTOBUF_FIELD_WRITER_H_
#define PROFCONV_BASE_PROTOBUF_FIELD_WRITER_H_

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "google/protobuf/io/coded_stream.h"

namespace profconv::protobuf {

using ::google::protobuf::io::CodedOutputStream;

inline constexpr size_t kMaxVarintSize = 10;

// As WriteVarint64ToArray, without a branch on the size, which cannot be predicted for the ids in a
// stack. It may write past the end that it gives, but not past kMaxVarintSize.
[[gnu::always_inline]] inline uint8_t* WriteVarint(uint64_t value, uint8_t* at) {
  if (value >> 28 != 0) return CodedOutputStream::WriteVarint64ToArray(value, at);
  auto word = static_cast<uint32_t>(value);
  word += (word & ~0x3fffU) * 3;  // Each half has 14 bits,
  word += word & 0x3f803f80;      // and each byte 7.
  const int more = (31 - __builtin_clz(word | 1)) / 8;
  CodedOutputStream::WriteLittleEndian32ToArray(word | 0x808080U >> (24 - 8 * more), at);
  return at + more + 1;
}

// Writes fields through protobuf's wire primitives. Filling generated messages first would take
// longer than compressing the result does. Field numbers must be below 16.
class FieldWriter {
 public:
  explicit FieldWriter(size_t expected_size) { Reserve(expected_size); }

  // Left out if zero, as proto3 does.
  void Number(int field, uint64_t value) {
    if (value != 0) NumberOrZero(field, value);
  }
  void NumberOrZero(int field, uint64_t value) { Start(field << 3, value); }

  // The start of a length-delimited field, whose content the caller writes next.
  void Header(int field, uint64_t length) { Start(field << 3 | 2, length); }

  void Fixed(int field, uint64_t value) {
    Reserve(1 + sizeof value);
    *at_++ = static_cast<uint8_t>(field << 3 | 1);
    at_ = CodedOutputStream::WriteLittleEndian64ToArray(value, at_);
  }

  void PackedFixed(int field, absl::Span<const int64_t> numbers) {
    if (numbers.empty()) return;
    Header(field, numbers.size() * sizeof(int64_t));
    Reserve(numbers.size() * sizeof(int64_t));
    for (const int64_t number : numbers)
      at_ = CodedOutputStream::WriteLittleEndian64ToArray(number, at_);
  }

  void Bytes(int field, absl::string_view bytes) {
    Nested(field, [&] {
      Reserve(bytes.size());
      at_ = std::copy(bytes.begin(), bytes.end(), at_);
    });
  }

  // Writes each number plus `bias`.
  template <typename T>
  void Packed(int field, absl::Span<const T> numbers, uint64_t bias = 0) {
    if (numbers.empty()) return;
    Nested(field, [&] {
      Reserve(numbers.size() * kMaxVarintSize);
      uint8_t* at = at_;
      for (const T number : numbers) at = WriteVarint(static_cast<uint64_t>(number) + bias, at);
      at_ = at;
    });
  }

  // A length-delimited field with whatever `content` writes. Most lengths take one byte, so the
  // content goes right after that and moves if the length needs more.
  template <typename Content>
  void Nested(int field, const Content& content) {
    Reserve(2);
    *at_ = static_cast<uint8_t>(field << 3 | 2);
    at_ += 2;
    const size_t start = size();
    content();
    const size_t length = size() - start;
    if (const size_t more = CodedOutputStream::VarintSize64(length) - 1; more > 0) {
      Reserve(more);
      std::copy_backward(at_ - length, at_, at_ + more);
      at_ += more;
    }
    CodedOutputStream::WriteVarint64ToArray(length, begin() + start - 1);
  }

  // What is written so far, and how to start again. Not for use inside Nested.
  absl::string_view bytes() { return {buffer_.data(), size()}; }
  void Clear() { at_ = begin(); }

  std::string Finish() && {
    buffer_.resize(size());
    return std::move(buffer_);
  }

 private:
  uint8_t* begin() { return reinterpret_cast<uint8_t*>(buffer_.data()); }
  size_t size() { return at_ - begin(); }

  void Start(int key, uint64_t number) {
    Reserve(1 + kMaxVarintSize);
    *at_++ = static_cast<uint8_t>(key);
    at_ = WriteVarint(number, at_);
  }

  void Reserve(size_t room) {
    if (static_cast<size_t>(end_ - at_) < room) Grow(room);
  }

  [[gnu::noinline]] void Grow(size_t room) {
    const size_t used = size();
    buffer_.resize(2 * buffer_.size() + room);
    at_ = begin() + used;
    end_ = begin() + buffer_.size();
  }

  std::string buffer_;
  uint8_t* at_ = begin();
  uint8_t* end_ = at_;
};

}  // namespace profconv::protobuf

#endif  // PROFCONV_BASE_PROTOBUF_FIELD_WRITER_H_
