#ifndef PROFCONV_UNWIND_TABLES_FRAME_TABLE_H_
#define PROFCONV_UNWIND_TABLES_FRAME_TABLE_H_

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/string_view.h"
#include "base/io/byte_reader.h"
#include "profile/address.h"
#include "unwind/tables/row.h"

namespace profconv::unwind {

// A section of a 64-bit file.
struct FrameSection {
  absl::string_view bytes;
  ElfAddress address;
  ByteOrder order = ByteOrder::kLittle;
  bool is_debug_frame = false;
  uint8_t address_size = 8;
  // A return address that has a number past Row's columns takes the last of them.
  uint8_t far_return_column = Row::kColumns - 1;

  uint64_t Column(uint64_t number) const {
    constexpr uint64_t kLast = Row::kColumns - 1;
    if (number == far_return_column) return kLast;
    return number == kLast ? Row::kColumns : number;
  }
};

// The call frame information in .eh_frame or .debug_frame, decoded on demand. Any bytes are safe,
// but they must outlive the table and its rows. Immutable, so threads may share it.
class FrameTable {
 public:
  // `header` is .eh_frame_hdr. Without a usable one, this lists the section's functions first.
  explicit FrameTable(const FrameSection& section, const FrameSection& header = {});

  // Nothing if no function covers the address. A row without a CFA if its rules are damaged.
  std::optional<Row> Find(ElfAddress address) const;

 private:
  // A function's start, and the offset of its entry.
  using Function = std::pair<ElfAddress, uint64_t>;

  bool UseHeader(const FrameSection& header);
  void ListFunctions();
  Function FunctionAt(size_t index) const;

  FrameSection section_;
  size_t count_ = 0;  // Of the sorted functions, which are in one of these:
  absl::string_view header_table_;
  std::vector<Function> listed_;
  ElfAddress header_address_;
};

}  // namespace profconv::unwind

#endif  // PROFCONV_UNWIND_TABLES_FRAME_TABLE_H_
