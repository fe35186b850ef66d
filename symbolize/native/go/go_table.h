#ifndef PROFCONV_SYMBOLIZE_NATIVE_GO_GO_TABLE_H_
#define PROFCONV_SYMBOLIZE_NATIVE_GO_GO_TABLE_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/strings/string_view.h"
#include "profile/address.h"
#include "symbolize/answers.h"
#include "symbolize/native/elf/elf_file.h"

namespace profconv {

// The table from which Go's runtime prints stack traces, in the layouts from Go 1.18 on. Stripping
// leaves it in. The authority is runtime/symtab.go. The file must outlive it.
class GoTable {
 public:
  // Nothing if the file has none that can be read.
  static std::optional<GoTable> Open(const ElfFile& file);

  // Replaces `frames` by those of an address, innermost first, or by none.
  void Find(ElfAddress address, std::vector<Frame>& frames) const;

 private:
  struct Function;

  explicit GoTable(const ElfFile& file) : file_(&file) {}

  bool ReadHeader(absl::string_view table);
  bool ReadModule(ElfAddress table_address);
  uint32_t Word32(absl::string_view table, uint64_t offset) const;
  std::optional<Function> FunctionAt(ElfAddress address) const;
  int32_t ValueAt(uint32_t table, uint64_t offset) const;
  Frame FrameAt(const Function& function, uint64_t offset) const;

  const ElfFile* file_;
  const char* table_ = nullptr;
  bool has_start_lines_ = false;  // From Go 1.20.
  uint8_t instruction_size_ = 1;
  uint64_t function_count_ = 0;
  ElfAddress text_;
  absl::string_view names_;
  absl::string_view unit_files_;
  absl::string_view file_names_;
  absl::string_view value_tables_;
  absl::string_view functions_;
  absl::string_view function_data_;  // Holds the inlining trees. Empty if it was not found.
};

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_NATIVE_GO_GO_TABLE_H_
