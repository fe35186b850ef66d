#ifndef PROFCONV_SYMBOLIZE_NATIVE_ELF_SECTION_DATA_H_
#define PROFCONV_SYMBOLIZE_NATIVE_ELF_SECTION_DATA_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "symbolize/native/elf/elf_file.h"

namespace profconv {

// Goes through a compressed section from its start. What is skipped reads as zeros, and takes no
// memory. What is not reached is not inflated, and the section ends before it.
class SectionSieve {
 public:
  virtual ~SectionSieve() = default;
  virtual uint64_t position() const = 0;
  // Gives fewer bytes at the end.
  virtual absl::string_view Keep(uint64_t size) = 0;
  virtual void Skip(uint64_t size) = 0;
};

// The content of a section, with zlib or zstd compression undone. It must not outlive its file.
class SectionData {
 public:
  SectionData() = default;

  // A null section is empty. If it is compressed, `choose` may pick the parts that are needed.
  static absl::StatusOr<SectionData> Read(const ElfFile& file, const ElfFile::Section* section,
                                          const std::function<void(SectionSieve&)>& choose = {});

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
