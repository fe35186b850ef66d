#ifndef PROFCONV_SYMBOLIZE_NATIVE_DWARF_ARANGES_H_
#define PROFCONV_SYMBOLIZE_NATIVE_DWARF_ARANGES_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "symbolize/native/elf/section_data.h"

namespace profconv::dwarf {

// .debug_aranges, the index from addresses to units.

// `unit` is an offset in .debug_info.
void ForEachListedRange(
    absl::string_view aranges, ByteOrder order,
    absl::FunctionRef<void(uint64_t unit, ElfAddress start, ElfAddress limit)> visit);

// Keeps the units of a compressed .debug_info that may describe some ascending addresses, and of
// the others only the lengths. A JVM's is 250 MB, of which a few samples need one.
void KeepUnitsOf(absl::Span<const ElfAddress> addresses, absl::string_view aranges, ByteOrder order,
                 SectionSieve& info);

}  // namespace profconv::dwarf

#endif  // PROFCONV_SYMBOLIZE_NATIVE_DWARF_ARANGES_H_
