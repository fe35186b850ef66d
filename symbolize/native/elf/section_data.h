#ifndef PROFCONV_SYMBOLIZE_NATIVE_ELF_SECTION_DATA_H_
#define PROFCONV_SYMBOLIZE_NATIVE_ELF_SECTION_DATA_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "symbolize/native/elf/elf_file.h"

namespace profconv {

// The content of a section, with zlib or zstd compression undone. It must not outlive its file.
class SectionData {
 public:
  SectionData() = default;

  // A null section is empty.
  static absl::StatusOr<SectionData> Read(const ElfFile& file, const ElfFile::Section* section);

  absl::string_view bytes() const { return bytes_; }

 private:
  struct Unmap {
    size_t size;
    void operator()(char* memory) const;
  };

  // Mapped rather than allocated, so that freeing it gives the memory back to the system.
  std::unique_ptr<char, Unmap> inflated_{nullptr, Unmap{0}};
  absl::string_view bytes_;
};

// Undoes xz, zstd or gzip, as MiniDebugInfo and kernel modules have them. `name` is for messages.
absl::StatusOr<std::string> Decompress(absl::string_view bytes, absl::string_view name);

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_NATIVE_ELF_SECTION_DATA_H_
