#ifndef PROFCONV_SYMBOLIZE_LOCATE_BINARY_H_
#define PROFCONV_SYMBOLIZE_LOCATE_BINARY_H_

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "profile/address.h"
#include "symbolize/native/elf/elf_file.h"
#include "symbolize/native/elf/section_data.h"

namespace profconv {

class DebugFiles;

// A file that was verified to be the profiled one. Threads may share it.
class Binary {
 public:
  // A table for unwinding. `bytes` is empty if there is none, and lives as long as the binary.
  struct Table {
    ElfAddress address;
    absl::string_view bytes;
  };

  // `recorded_path` is where the profiled machine had it.
  Binary(std::shared_ptr<const ElfFile> file, std::string recorded_path, DebugFiles& debug_files);

  // The binary itself or, if only that was found, its debug file.
  const ElfFile& file() const { return *file_; }
  const std::string& recorded_path() const { return recorded_path_; }

  uint16_t machine() const { return file_->machine(); }  // EM_X86_64 and so on.

  // Nothing if the offset is in no code, or if only a debug file was found.
  std::optional<ElfAddress> ToElfAddress(FileOffset offset) const;

  // The same for an offset inside a mapping of `size` bytes from `start`. That also works with only
  // a debug file, where just one of its segments can be the mapped one.
  std::optional<ElfAddress> ToElfAddress(FileOffset offset, FileOffset start, uint64_t size) const;

  // Whether a mapping of `size` bytes from `start` can be one of this file's code.
  bool Fits(FileOffset start, uint64_t size) const;

  // Whether it also ends where a segment or the image does, which another build's seldom would.
  bool FitsExactly(FileOffset start, uint64_t size) const;

  // Without section headers these two are found through PT_GNU_EH_FRAME, and .eh_frame then runs on
  // to the end of its segment.
  Table eh_frame() const;
  Table eh_frame_hdr() const;

  // Decompressed. The first call may look for the debug file, so ask only once .eh_frame has
  // failed.
  Table debug_frame() const;

  // The file with the most to say about the code: file() itself if it has DWARF, else a separate
  // one with DWARF or at least symbols, else null. The first call searches.
  const ElfFile* debug_file() const;

  // Why a debug file that was seen is not used, or empty. It searches as debug_file() does.
  const std::string& debug_file_problem() const;

 private:
  uint64_t page_size() const;

  std::shared_ptr<const ElfFile> file_;
  std::string recorded_path_;
  DebugFiles& debug_files_;

  mutable std::once_flag debug_file_once_;
  mutable std::shared_ptr<const ElfFile> debug_file_;
  mutable std::string debug_file_problem_;
  mutable std::once_flag debug_frame_once_;
  mutable SectionData debug_frame_;
};

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_LOCATE_BINARY_H_
