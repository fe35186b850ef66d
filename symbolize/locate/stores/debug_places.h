#ifndef PROFCONV_SYMBOLIZE_LOCATE_STORES_DEBUG_PLACES_H_
#define PROFCONV_SYMBOLIZE_LOCATE_STORES_DEBUG_PLACES_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "symbolize/binary_store.h"
#include "symbolize/locate/live_system.h"
#include "symbolize/locate/objects/open_files.h"
#include "symbolize/locate/stores/folder_index.h"
#include "symbolize/native/elf/elf_file.h"

namespace profconv {

// The forms under which a store may keep a recorded ID, which perf may have padded. None if it is
// not hex, since it becomes part of a path.
std::vector<std::string> BuildIdSpellings(absl::string_view build_id);

// The paths at which each kind of debug file may be, the likeliest first. The caller must verify
// what is there. Threads may share it.
class DebugPlaces {
 public:
  DebugPlaces(const SearchPaths& paths, LiveProcesses& processes, OpenFiles& files)
      : paths_(paths), processes_(processes), files_(files), debug_dirs_(paths.debug_dirs, files) {}

  // A binary or its debug file. `name` is the binary's, without a folder. `link` is the name in its
  // .gnu_debuglink, or empty.
  std::vector<std::string> ByBuildId(absl::string_view build_id, absl::string_view name) const;
  std::vector<std::string> ByLink(const ElfFile& binary, absl::string_view recorded_path,
                                  absl::string_view link) const;
  // These three are slower to list.
  std::vector<std::string> ByName(absl::string_view name);
  std::vector<std::string> ByScan(absl::string_view build_id);
  std::vector<std::string> InContainers(const ElfFile& binary, absl::string_view recorded_path,
                                        absl::string_view link);

  // The dSYM or PDB of a binary that was found at `path`, or the GSYM file of any.
  std::vector<std::string> OfForeign(const std::string& path, absl::string_view recorded_path,
                                     const ForeignFile::Image& image) const;
  std::vector<std::string> OfGsym(const std::string& path, absl::string_view recorded_path) const;

  // The dwz file to which `debug_file` refers by this path and build ID.
  std::vector<std::string> OfSupplement(const ElfFile& debug_file, absl::string_view path,
                                        absl::string_view build_id);

  // The split DWARF of `binary`: its package, or the .dwo file that a unit names.
  std::vector<std::string> OfPackage(const ElfFile& binary, const ElfFile& debug_file,
                                     absl::string_view recorded_path) const;
  std::vector<std::string> OfDwo(const ElfFile& binary, absl::string_view compile_dir,
                                 absl::string_view name);

  // perf's copy of a kernel's list, a distribution's kernel, and a module that is not compressed.
  std::vector<std::string> OfKallsyms(absl::string_view build_id) const;
  std::vector<std::string> OfVmlinux(absl::string_view release) const;
  std::vector<std::string> OfModule(absl::string_view build_id,
                                    absl::string_view recorded_path) const;

 private:
  std::vector<std::string> Roots() const;

  const SearchPaths& paths_;
  LiveProcesses& processes_;
  OpenFiles& files_;
  FolderIndex debug_dirs_;
};

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_LOCATE_STORES_DEBUG_PLACES_H_
