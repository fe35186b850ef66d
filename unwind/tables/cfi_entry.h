#ifndef PROFCONV_UNWIND_TABLES_CFI_ENTRY_H_
#define PROFCONV_UNWIND_TABLES_CFI_ENTRY_H_

// The entries of .eh_frame and .debug_frame: an FDE for each function, and CIEs with what FDEs
// share. See section 6.4 of DWARF 5, and "Exception Frames" in the Linux Standard Base.

#include <cstdint>
#include <optional>

#include "absl/strings/string_view.h"
#include "base/io/byte_reader.h"
#include "profile/address.h"
#include "unwind/tables/frame_table.h"
#include "unwind/tables/row.h"

namespace profconv::unwind {

struct Cie {
  uint64_t code_factor = 0;
  int64_t data_factor = 0;
  uint8_t return_column = 0;
  uint8_t pointer_encoding = 0;
  bool has_augmentation_data = false;
  bool is_signal = false;
  absl::string_view instructions;
};

struct Fde {
  Cie cie;
  ElfAddress start;
  uint64_t size = 0;
  absl::string_view instructions;
};

// Nothing if the entry at that offset is damaged, or no FDE.
std::optional<Fde> ReadFde(const FrameSection& section, uint64_t offset);

// The offset of the entry after the one at `offset`. Nothing if there is none at `offset`.
std::optional<uint64_t> SkipEntry(const FrameSection& section, uint64_t offset);

// Reads a DW_EH_PE-encoded pointer. The reader is over a part of the section.
std::optional<ElfAddress> ReadPointer(const FrameSection& section, uint8_t encoding,
                                      ByteReader& reader);

}  // namespace profconv::unwind

#endif  // PROFCONV_UNWIND_TABLES_CFI_ENTRY_H_
