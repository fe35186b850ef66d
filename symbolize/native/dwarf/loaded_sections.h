#ifndef PROFCONV_SYMBOLIZE_NATIVE_DWARF_LOADED_SECTIONS_H_
#define PROFCONV_SYMBOLIZE_NATIVE_DWARF_LOADED_SECTIONS_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "base/concurrency/executor.h"
#include "symbolize/native/dwarf/unit.h"
#include "symbolize/native/elf/elf_file.h"
#include "symbolize/native/elf/section_data.h"

namespace profconv::dwarf {

// The sections of a file that naming needs, decompressed in parallel. The large ones that describe
// variables are not touched. The file must outlive it.
class LoadedSections {
 public:
  // `suffix` is ".dwo" for split DWARF. With `only_for`, ascending, a compressed .debug_info may
  // lack the units that hold none of those addresses.
  LoadedSections(const ElfFile& file, absl::string_view suffix, Executor& executor,
                 absl::Span<const ElfAddress> only_for = {});

  bool lacks_units() const { return lacks_units_; }

  const Sections& get() const { return sections_; }

  // The first section that could not be read, and so is empty.
  const absl::Status& status() const { return status_; }

 private:
  std::vector<SectionData> data_;
  std::vector<std::string> relocated_;  // Those of a kernel module.
  Sections sections_;
  absl::Status status_;
  bool lacks_units_ = false;
};

}  // namespace profconv::dwarf

#endif  // PROFCONV_SYMBOLIZE_NATIVE_DWARF_LOADED_SECTIONS_H_
