#ifndef PROFCONV_SYMBOLIZE_NATIVE_DWARF_DWARF_FRAMES_H_
#define PROFCONV_SYMBOLIZE_NATIVE_DWARF_DWARF_FRAMES_H_

// Lines and inlined frames from DWARF 2 to 5, with split units and dwz supplements.
//
// LLVM's reader builds a tree of every entry and a table of every row in each unit that it touches,
// and cannot follow references into a dwz file. Here all addresses are known at the start, so each
// unit that is hit streams past its own once, and units run in parallel.

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/types/span.h"
#include "base/concurrency/executor.h"
#include "profile/address.h"
#include "symbolize/answers.h"
#include "symbolize/demangle_style.h"
#include "symbolize/native/dwarf/line_table.h"
#include "symbolize/native/dwarf/split_units.h"
#include "symbolize/native/elf/elf_file.h"

namespace profconv::dwarf {

class DwarfFrames {
 public:
  // `addresses` must ascend. `supplement` may be null. The files must outlive it.
  DwarfFrames(const ElfFile& file, const ElfFile* supplement, const SplitPaths& split_paths,
              absl::Span<const ElfAddress> addresses, DemangleStyle style, Executor& executor);
  ~DwarfFrames();

  // Replaces `frames` by those of an address, innermost first. The last may lack a name, as where
  // there are only lines. The views live as long as this object.
  void Get(size_t index, std::vector<Frame>& frames);

  // Visits the path and the MD5 of each file that Get has given, if DWARF 5 has its checksum.
  void ForEachChecksum(LineTable::ChecksumVisitor visit) const;

  // The first thing that could not be read, or empty.
  const std::string& problem() const { return problem_; }
  // Whether that is a file that was not found, rather than damage.
  bool lacks_file() const { return lacks_file_; }

 private:
  struct Hit;
  struct Place {
    uint32_t hit = UINT32_MAX;
    uint32_t index = 0;  // Among its addresses.
  };

  void Load(const ElfFile& file, const ElfFile* supplement, const SplitPaths& split_paths,
            absl::Span<const ElfAddress> addresses, bool whole, Executor& executor);
  void AssignToUnits(absl::Span<const ElfAddress> addresses);
  void Read(Hit& hit, const SplitUnits& split_units) const;

  std::string path_;
  DemangleStyle style_;
  bool lacks_file_ = false;
  std::optional<LoadedSections> sections_;
  std::optional<LoadedSections> supplement_sections_;
  std::optional<DwarfFile> supplement_;
  std::optional<DwarfFile> file_;
  std::vector<Hit> hits_;      // The units that hold addresses.
  std::vector<Place> places_;  // By address.
  std::string problem_;
};

}  // namespace profconv::dwarf

#endif  // PROFCONV_SYMBOLIZE_NATIVE_DWARF_DWARF_FRAMES_H_
