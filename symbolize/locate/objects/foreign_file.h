#ifndef PROFCONV_SYMBOLIZE_LOCATE_OBJECTS_FOREIGN_FILE_H_
#define PROFCONV_SYMBOLIZE_LOCATE_OBJECTS_FOREIGN_FILE_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/io/file.h"

namespace profconv {

// The headers of a binary or debug file that is not ELF: enough to verify it and to place addresses
// in it. Its symbols are LLVM's to read. Immutable, so threads may share it.
class ForeignFile {
 public:
  enum class Format { kMachO, kPe, kPdb, kGsym };

  // A section of instructions.
  struct Code {
    uint64_t from_base = 0;
    uint64_t size = 0;
    uint64_t offset = 0;  // In Image::bytes.
  };

  // What is loaded as one. A fat Mach-O file has one for each processor.
  struct Image {
    absl::string_view bytes;
    std::string id;               // As mapping_traits.h spells build IDs. May be empty.
    std::string code_id;          // Of PE: the time stamp and size.
    std::string pdb_path;         // Of PE: where the linker wrote the PDB.
    uint64_t base = 0;            // The linked address of its start.
    uint64_t size = 0;            // In memory.
    uint64_t text_size = 0;       // Of Mach-O's first segment, which holds the code.
    std::vector<Code> code;       // Empty for PDB and GSYM.
    absl::string_view processor;  // As LLVM calls it. Empty if it is a rare one.
    bool has_debug_info = false;
    bool is_debug_only = false;

    bool HasId(absl::string_view recorded) const;
    bool IsCode(uint64_t from_base) const;
  };

  // Whether a file that starts so is of one of the formats, however damaged it may be.
  static bool HasMagic(absl::string_view start);

  // These give null for a file without such a start.
  static absl::StatusOr<std::unique_ptr<ForeignFile>> Open(const std::string& path);
  static std::unique_ptr<ForeignFile> FromBytes(std::string bytes, std::string path);

  const std::string& path() const { return path_; }
  absl::string_view bytes() const { return bytes_; }
  Format format() const { return format_; }

  // Those whose headers are whole, and point to nothing past the file's end.
  const std::vector<Image>& images() const { return images_; }
  bool is_damaged() const { return images_.empty(); }

  uint64_t OffsetOf(const Image& image) const { return image.bytes.data() - bytes_.data(); }

  // Null if none has this ID.
  const Image* FindImage(absl::string_view id) const;

 private:
  ForeignFile() = default;

  bool Parse();

  std::string path_;
  std::unique_ptr<MappedFile> mapped_;
  std::string owned_;
  absl::string_view bytes_;
  Format format_ = Format::kMachO;
  std::vector<Image> images_;
};

using SharedForeign = std::shared_ptr<const ForeignFile>;

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_LOCATE_OBJECTS_FOREIGN_FILE_H_
