#ifndef PROFCONV_CONVERTERS_HPCTOOLKIT_V4_DB_FILE_H_
#define PROFCONV_CONVERTERS_HPCTOOLKIT_V4_DB_FILE_H_

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/io/byte_reader.h"

namespace profconv::hpctoolkit {

inline constexpr absl::string_view kDbMagic = "HPCTOOLKIT";

// Records of one size. Later minor versions may lengthen them, so the file gives the stride.
struct Table {
  uint64_t offset = 0;
  uint64_t count = 0;
  uint64_t stride = 0;

  uint64_t operator[](uint64_t index) const { return offset + index * stride; }
};

// A file of a version 4 database: structures that point to each other by offsets in the file.
//
// The first fault is kept, and a read out of bounds gives zero or nothing. So a parser checks once
// at the end, and as it goes in any loop whose length no Table bounds.
class DbFile {
 public:
  // Checks the header and the footer. `format` is "meta" or "prof". The bytes are not copied.
  static absl::StatusOr<DbFile> Open(absl::string_view bytes, const std::string& name,
                                     absl::string_view format);

  bool ok() const { return status_.ok(); }
  const absl::Status& status() const { return status_; }
  absl::string_view bytes() const { return bytes_; }

  // Where the section with this position in the header starts.
  uint64_t Section(int index) { return U64(0x18 + 0x10 * index); }

  uint8_t U8(uint64_t offset) { return Read<uint8_t>(offset); }
  uint16_t U16(uint64_t offset) { return Read<uint16_t>(offset); }
  uint32_t U32(uint64_t offset) { return Read<uint32_t>(offset); }
  uint64_t U64(uint64_t offset) { return Read<uint64_t>(offset); }

  // The string that the pointer at this offset leads to. A null pointer gives nothing.
  absl::string_view StringAt(uint64_t pointer_offset);

  // Gives the table if it lies in the file and its records have `least_stride` bytes or more, and
  // else an empty one.
  Table Check(const Table& table, uint64_t least_stride);

  void Fail(uint64_t offset, absl::string_view problem);

 private:
  DbFile(absl::string_view bytes, std::string name);

  template <typename T>
  T Read(uint64_t offset) {
    return Check({offset, 1, sizeof(T)}, sizeof(T)).count == 0 ? 0 : Load<T>(&bytes_[offset]);
  }

  absl::string_view bytes_;
  std::string name_;
  absl::Status status_;
  uint64_t string_allowance_;  // Many pointers into one long string must not take quadratic time.
};

}  // namespace profconv::hpctoolkit

#endif  // PROFCONV_CONVERTERS_HPCTOOLKIT_V4_DB_FILE_H_
