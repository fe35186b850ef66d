#ifndef PROFCONV_SYMBOLIZE_NATIVE_DWARF_SPLIT_UNITS_H_
#define PROFCONV_SYMBOLIZE_NATIVE_DWARF_SPLIT_UNITS_H_

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "base/concurrency/executor.h"
#include "symbolize/native/dwarf/loaded_sections.h"
#include "symbolize/native/dwarf/unit.h"
#include "symbolize/native/elf/elf_file.h"

namespace profconv::dwarf {

// Where a binary's split DWARF may be.
struct SplitPaths {
  std::vector<std::string> packages;
  std::function<std::vector<std::string>(absl::string_view compile_dir, absl::string_view name)>
      dwo;
};

// A .dwo or .dwp file.
struct SplitFile;

// The unit that a skeleton stands for, and what keeps it alive.
struct SplitUnit {
  std::shared_ptr<const SplitFile> file;
  std::unique_ptr<DwarfFile> units;
  const Unit* unit = nullptr;  // Null if none was found.
};

// Finds split units, each verified by its ID. Threads may share it.
class SplitUnits {
 public:
  // Opens the packages. `paths` must outlive it.
  SplitUnits(const SplitPaths& paths, Executor& executor);

  // The skeleton must outlive the result.
  SplitUnit Find(const Unit& skeleton) const;

 private:
  const SplitPaths& paths_;
  std::vector<std::shared_ptr<const SplitFile>> packages_;
};

}  // namespace profconv::dwarf

#endif  // PROFCONV_SYMBOLIZE_NATIVE_DWARF_SPLIT_UNITS_H_
