#ifndef PROFCONV_BASE_IO_BYTE_READER_H_
#define PROFCONV_BASE_IO_BYTE_READER_H_

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "absl/strings/string_view.h"

namespace profconv {

enum class ByteOrder : uint8_t { kLittle, kBig };

inline constexpr ByteOrder kHostByteOrder =
    __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? ByteOrder::kLittle : ByteOrder::kBig;

// Reads an unsigned integer from memory that the caller has checked. It need not be aligned.
template <typename T>
T Load(const char* at, ByteOrder order = ByteOrder::kLittle) {
  T value;
  std::memcpy(&value, at, sizeof value);
  if (order == kHostByteOrder) return value;
  if constexpr (sizeof(T) == 8) return __builtin_bswap64(value);
  if constexpr (sizeof(T) == 4) return __builtin_bswap32(value);
  if constexpr (sizeof(T) == 2) return __builtin_bswap16(value);
  return value;
}

// A bounds-checked cursor over bytes that it does not own.
//
// A read past the end gives zero or nothing and leaves the reader empty and not ok(). So a parser
// reads a whole structure and checks once; a loop over a count from the input must check as it
// goes.
class ByteReader {
 public:
  explicit ByteReader(absl::string_view bytes, ByteOrder order = ByteOrder::kLittle)
      : begin_(bytes.data()), at_(begin_), end_(begin_ + bytes.size()), order_(order) {}

  bool ok() const { return ok_; }
  bool empty() const { return at_ == end_; }
  size_t position() const { return at_ - begin_; }
  size_t remaining() const { return end_ - at_; }
  absl::string_view rest() const { return {at_, remaining()}; }
  ByteOrder order() const { return order_; }

  uint8_t U8() { return Read<uint8_t>(); }
  uint16_t U16() { return Read<uint16_t>(); }
  uint32_t U32() { return Read<uint32_t>(); }
  uint64_t U64() { return Read<uint64_t>(); }

  double Double() {
    const uint64_t bits = U64();
    double value;
    std::memcpy(&value, &bits, sizeof value);
    return value;
  }

  // Unsigned LEB128, which is also protobuf's varint. Bits past 64 are dropped.
  uint64_t Uleb128() {
    unsigned shift = 0;
    return Leb128(shift);
  }

  int64_t Sleb128() {
    unsigned shift = 0;
    uint64_t value = Leb128(shift);
    if (shift > 0 && shift < 64 && (value >> (shift - 1)) != 0) value |= ~uint64_t{0} << shift;
    return static_cast<int64_t>(value);
  }

  absl::string_view Bytes(uint64_t size) {
    if (size > remaining()) return Fail();
    at_ += size;
    return {at_ - size, static_cast<size_t>(size)};
  }

  // The bytes of `count` items. The product cannot overflow.
  absl::string_view Array(uint64_t count, size_t item_size) {
    uint64_t size = 0;
    return __builtin_mul_overflow(count, item_size, &size) ? Fail() : Bytes(size);
  }

  // A string that must end in a zero byte, which is consumed but not returned.
  absl::string_view CString() {
    const size_t size = rest().find('\0');
    return size == absl::string_view::npos ? Fail() : Bytes(size + 1).substr(0, size);
  }

  // A field of `size` bytes, up to its first zero byte if it has one.
  absl::string_view PaddedString(uint64_t size) {
    const absl::string_view field = Bytes(size);
    return field.substr(0, field.find('\0'));
  }

  void Skip(uint64_t size) { Bytes(size); }

  // Moves to an offset from the start. A failed reader stays failed.
  void Seek(uint64_t offset) {
    if (!ok_) return;
    at_ = begin_;
    Skip(offset);
  }

 private:
  template <typename T>
  T Read() {
    if (sizeof(T) > remaining()) {
      Fail();
      return 0;
    }
    at_ += sizeof(T);
    return Load<T>(at_ - sizeof(T), order_);
  }

  uint64_t Leb128(unsigned& shift) {
    uint64_t value = 0;
    uint8_t byte = 0;
    do {
      byte = U8();
      if (shift < 64) {
        value |= uint64_t{byte & 0x7fU} << shift;
        shift += 7;
      }
    } while ((byte & 0x80) != 0);
    return ok_ ? value : 0;
  }

  absl::string_view Fail() {
    ok_ = false;
    at_ = end_;
    return {};
  }

  const char* begin_;
  const char* at_;
  const char* end_;
  ByteOrder order_;
  bool ok_ = true;
};

}  // namespace profconv

#endif  // PROFCONV_BASE_IO_BYTE_READER_H_
