#ifndef PROFCONV_SYMBOLIZE_LOCATE_DEBUG_FILES_H_
#define PROFCONV_SYMBOLIZE_LOCATE_DEBUG_FILES_H_

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "symbolize/binary_store.h"
#include "symbolize/locate/live_system.h"
#include "symbolize/locate/objects/open_files.h"
#include "symbolize/locate/paths.h"
#include "symbolize/locate/stores/debug_places.h"
#include "symbolize/locate/stores/debuginfod.h"
#include "symbolize/native/elf/elf_file.h"

namespace profconv {

bool HasDwarf(const ElfFile& file);

// The dwz file in which a debug file keeps a part of its DWARF. The path is empty if there is none.
struct FileLink {
  absl::string_view path;
  std::string id;
};
FileLink SupplementLink(const ElfFile& file);

// The search for files by what they hold, rather than by where they were. Threads may share it.
class DebugFiles {
 public:
  DebugFiles(const SearchPaths& paths, LiveProcesses& processes, OpenFiles& files)
      : paths_(paths), files_(files), places_(paths, processes, files), debuginfod_(paths, files) {}

  OpenFiles& files() { return files_; }
  DebugPlaces& places() { return places_; }
  Debuginfod& debuginfod() { return debuginfod_; }

  // Null if there is no ELF file at `path`. A shortage of resources is kept for OpenFiles::Check.
  SharedElf Open(const std::string& path) { return files_.OpenIfThere(path).elf; }

  // The files of SearchPaths::binaries and vmlinux, those of them that are ELF, and why any of them
  // cannot be read.
  const std::vector<ObjectFile>& all_given();
  const std::vector<SharedElf>& given();
  const absl::Status& given_status();

  // A file with this build ID from the stores on this machine, the binary itself if possible, or
  // none. `name` is the binary's, without a folder.
  ObjectFile FindAnyById(absl::string_view build_id, absl::string_view name);
  SharedElf FindByBuildId(absl::string_view build_id, absl::string_view name) {
    return FindAnyById(build_id, name).elf;
  }

  // A file with this build ID from the debuginfod servers, or null.
  SharedElf Download(absl::string_view build_id, Debuginfod::Kind kind);

  // The separate file with the DWARF of `binary`, else one with its symbols, else null. `problem`
  // gets what was wrong with a file that looked like it.
  SharedElf FindDebugFile(const ElfFile& binary, absl::string_view recorded_path,
                          std::string& problem);

  // The same for the dSYM, the PDB or the copy with DWARF of one image of `binary`.
  SharedForeign FindDebugFile(const ForeignFile& binary, const ForeignFile::Image& image,
                              absl::string_view recorded_path, std::string& problem);

  // The same for the GSYM file of the binary at `path`.
  SharedForeign FindGsym(const std::string& path, const std::string& build_id,
                         absl::string_view recorded_path, std::string& problem);

  // The dwz file to which `debug_file` refers by this path and build ID, or null.
  SharedElf FindSupplement(const ElfFile& debug_file, absl::string_view path,
                           absl::string_view build_id);

 private:
  // The first with this ID and debug information, of the given files, `paths` and the index.
  SharedForeign FindForeign(const std::string& id, bool wants_gsym,
                            const std::vector<std::string>& paths, absl::string_view recorded_path,
                            std::string& problem);

  const SearchPaths& paths_;
  OpenFiles& files_;
  DebugPlaces places_;
  Debuginfod debuginfod_;
  std::once_flag given_once_;
  std::vector<ObjectFile> all_given_;
  std::vector<SharedElf> given_;
  absl::Status given_status_;
};

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_LOCATE_DEBUG_FILES_H_
