#ifndef PROFCONV_SYMBOLIZE_NATIVE_ELF_FUNCTION_STARTS_H_
#define PROFCONV_SYMBOLIZE_NATIVE_ELF_FUNCTION_STARTS_H_

#include <optional>

#include "absl/strings/string_view.h"
#include "profile/address.h"
#include "symbolize/native/elf/elf_file.h"

namespace profconv {

// Where functions start, by the unwinder's index in .eh_frame_hdr. Stripping leaves it in, so it
// also has the functions without a symbol. The file must outlive it.
class FunctionStarts {
 public:
  explicit FunctionStarts(const ElfFile& file);

  // The last that is not past `address`. Nothing if there is none, or no index.
  std::optional<ElfAddress> AtOrBefore(ElfAddress address) const;

 private:
  ElfAddress base_;
  ByteOrder order_;
  absl::string_view pairs_;  // Of the distances from base_ to a function and to its rules.
};

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_NATIVE_ELF_FUNCTION_STARTS_H_
