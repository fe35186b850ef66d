#ifndef PROFCONV_UNWIND_TABLES_CFI_PROGRAM_H_
#define PROFCONV_UNWIND_TABLES_CFI_PROGRAM_H_

#include <optional>

#include "profile/address.h"
#include "unwind/tables/cfi_entry.h"
#include "unwind/tables/row.h"

namespace profconv::unwind {

// Runs a function's call frame instructions up to an address in it. Nothing if they are damaged.
std::optional<Row> RunCfiProgram(const FrameSection& section, const Fde& fde, ElfAddress address);

}  // namespace profconv::unwind

#endif  // PROFCONV_UNWIND_TABLES_CFI_PROGRAM_H_
