#ifndef PROFCONV_SYMBOLIZE_NATIVE_DWARF_LINE_TABLE_H_
#define PROFCONV_SYMBOLIZE_NATIVE_DWARF_LINE_TABLE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "profile/address.h"
#include "symbolize/native/dwarf/unit.h"

namespace profconv::dwarf {

// A place in a source file. `file` is an argument for LineTable::Path.
struct Position {
  static constexpr uint32_t kNoFile = UINT32_MAX;

  uint32_t file = kNoFile;
  uint32_t line = 0;
  uint32_t column = 0;
};

// A unit's line program, of DWARF 2 to 5. The unit's sections must outlive it.
class LineTable {
 public:
  explicit LineTable(const Unit& unit);

  // False if the unit has a table that cannot be read.
  bool ok() const { return ok_; }

  // One position for each of the ascending addresses. The program is run once past them, and its
  // rows are not stored.
  std::vector<Position> Find(absl::Span<const ElfAddress> addresses) const;

  // Empty if there is no such file. The view lives as long as the table.
  absl::string_view Path(uint64_t file);

  // Visits the files whose path was asked for, and whose 16 bytes of MD5 the table has.
  using ChecksumVisitor = absl::FunctionRef<void(absl::string_view path, absl::string_view md5)>;
  void ForEachChecksum(ChecksumVisitor visit) const;

 private:
  struct File {
    absl::string_view name;
    uint64_t folder = 0;
    std::string path;  // Made when first asked for.
    absl::string_view md5;
  };
  class Machine;

  bool ReadHeader(const Unit& unit);
  void ReadOldFiles(ByteReader& header);
  std::vector<File> ReadFiles(const Unit& unit, absl::string_view bytes, ByteReader& header) const;

  bool ok_ = true;
  Encoding encoding_;
  ByteOrder order_;
  uint8_t instruction_size_ = 1;
  int8_t line_base_ = 0;
  uint8_t line_range_ = 1;
  uint8_t opcode_base_ = 1;
  absl::string_view argument_counts_;
  absl::string_view program_;
  absl::string_view compile_dir_;
  std::vector<File> folders_;
  std::vector<File> files_;
};

}  // namespace profconv::dwarf

#endif  // PROFCONV_SYMBOLIZE_NATIVE_DWARF_LINE_TABLE_H_
