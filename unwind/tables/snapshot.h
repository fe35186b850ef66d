#ifndef PROFCONV_UNWIND_TABLES_SNAPSHOT_H_
#define PROFCONV_UNWIND_TABLES_SNAPSHOT_H_

#include <array>
#include <cstdint>
#include <optional>

#include "absl/strings/string_view.h"
#include "base/io/byte_reader.h"
#include "profile/address.h"

namespace profconv::unwind {

// The registers whose values are known, by DWARF number.
class Registers {
 public:
  // The last is AArch64's vector length, on which the size of a frame may depend.
  static constexpr unsigned kCount = 47;

  std::optional<uint64_t> Get(uint64_t number) const {
    if (number >= kCount || (known_ >> number & 1) == 0) return std::nullopt;
    return values_[number];
  }

  // `number` must be below kCount. Nothing makes the register unknown.
  void Set(unsigned number, std::optional<uint64_t> value) {
    values_[number] = value.value_or(0);
    known_ = (known_ & ~(uint64_t{1} << number)) | uint64_t{value.has_value()} << number;
  }

  void KeepOnly(uint64_t mask) { known_ &= mask; }

 private:
  std::array<uint64_t, kCount> values_ = {};
  uint64_t known_ = 0;
};

// A copy of the top of a stack, which is all the memory that unwinding can see.
struct StackCopy {
  std::optional<uint64_t> Word(uint64_t address) const {
    const uint64_t into = address - start;
    if (into >= bytes.size() || bytes.size() - into < word_size) return std::nullopt;
    if (word_size == 4) return Load<uint32_t>(bytes.data() + into, order);
    return Load<uint64_t>(bytes.data() + into, order);
  }

  uint64_t start = 0;  // The stack pointer.
  absl::string_view bytes;
  ByteOrder order = ByteOrder::kLittle;
  uint8_t word_size = 8;
};

// A thread at one instruction.
struct Snapshot {
  RuntimeAddress pc;
  Registers registers;
  StackCopy stack;
};

}  // namespace profconv::unwind

#endif  // PROFCONV_UNWIND_TABLES_SNAPSHOT_H_
