#ifndef PROFCONV_SYMBOLIZE_LOCATE_OBJECTS_OBJECT_FILE_H_
#define PROFCONV_SYMBOLIZE_LOCATE_OBJECTS_OBJECT_FILE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "symbolize/locate/objects/foreign_file.h"
#include "symbolize/native/elf/elf_file.h"

namespace profconv {

// A binary or debug file of any format, as the search sees it, or none. Copies share the file.
struct ObjectFile {
  // A file of no known format is kInvalidArgument.
  static absl::StatusOr<ObjectFile> Open(const std::string& path);
  static absl::StatusOr<ObjectFile> FromBytes(std::string bytes, const std::string& path);

  explicit operator bool() const { return elf != nullptr || foreign != nullptr; }

  const std::string& path() const { return elf != nullptr ? elf->path() : foreign->path(); }
  absl::string_view bytes() const { return elf != nullptr ? elf->bytes() : foreign->bytes(); }

  // Its build IDs. Only a fat file has several.
  std::vector<std::string> ids() const;
  bool HasId(absl::string_view recorded) const;

  // Whether it is called as the recorded file is, or as that one's debug file would be.
  bool HasNameOf(absl::string_view recorded_path) const;

  bool is_damaged() const { return elf != nullptr ? elf->is_cut_short() : foreign->is_damaged(); }
  bool is_debug_only() const;

  // GSYM has no headers that could place an address, so it never stands in for its binary.
  bool is_gsym() const {
    return foreign != nullptr && foreign->format() == ForeignFile::Format::kGsym;
  }

  // At most one is set.
  SharedElf elf = nullptr;
  SharedForeign foreign = nullptr;
};

// Whether two files are shown to have the same code: by their IDs or, lacking those, by the code.
// Of a debug file without an ID, only the code's place and size can be compared.
bool AreOfOneBuild(const ObjectFile& a, const ObjectFile& b);

// "shop.pdb" for "shop.exe".
std::string PdbNameOf(absl::string_view binary_name);

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_LOCATE_OBJECTS_OBJECT_FILE_H_
