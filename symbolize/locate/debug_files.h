#ifndef PROFCONV_SYMBOLIZE_LOCATE_DEBUG_FILES_H_
#define PROFCONV_SYMBOLIZE_LOCATE_DEBUG_FILES_H_

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "symbolize/binary_store.h"
#include "symbolize/locate/debug_places.h"
#include "symbolize/locate/debuginfod.h"
#include "symbolize/locate/live_system.h"
#include "symbolize/locate/paths.h"
#include "symbolize/native/elf/elf_file.h"

namespace profconv {

bool HasDwarf(const ElfFile& file);

// The dwz file in which a debug file keeps a part of its DWARF. The path is empty if there is none.
struct FileLink {
  absl::string_view path;
  std::string id;
};
FileLink SupplementLink(const ElfFile& file);

// Whether a file that the user gave is called as the recorded one, perhaps with ".debug".
bool HasNameOf(const ElfFile& given, absl::string_view recorded_path);

// The search for files by what they hold, rather than by where they were. Threads may share it.
class DebugFiles {
 public:
  DebugFiles(const SearchPaths& paths, LiveProcesses& processes)
      : paths_(paths), places_(paths, processes), debuginfod_(paths) {}

  DebugPlaces& places() { return places_; }
  Debuginfod& debuginfod() { return debuginfod_; }

  // The files of SearchPaths::binaries and vmlinux, and why any of them cannot be read.
  const std::vector<SharedElf>& given();
  const absl::Status& given_status();

  // A file with this build ID from the stores on this machine, the binary itself if possible. Null
  // if there is none. `name` is the binary's, without a folder.
  SharedElf FindByBuildId(absl::string_view build_id, absl::string_view name);

  // A file with this build ID from the debuginfod servers, or null.
  SharedElf Download(absl::string_view build_id, Debuginfod::Kind kind);

  // The separate file with the DWARF of `binary`, else one with its symbols, else null. `problem`
  // gets what was wrong with a file that looked like it.
  SharedElf FindDebugFile(const ElfFile& binary, absl::string_view recorded_path,
                          std::string& problem);

  // The dwz file to which `debug_file` refers by this path and build ID, or null.
  SharedElf FindSupplement(const ElfFile& debug_file, absl::string_view path,
                           absl::string_view build_id);

 private:
  const SearchPaths& paths_;
  DebugPlaces places_;
  Debuginfod debuginfod_;
  std::once_flag given_once_;
  std::vector<SharedElf> given_;
  absl::Status given_status_;
};

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_LOCATE_DEBUG_FILES_H_
