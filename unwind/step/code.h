#ifndef PROFCONV_UNWIND_STEP_CODE_H_
#define PROFCONV_UNWIND_STEP_CODE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "profile/address.h"
#include "symbolize/locate/binary.h"
#include "unwind/step/instruction_set.h"
#include "unwind/step/runtimes.h"
#include "unwind/tables/frame_table.h"
#include "unwind/tables/row.h"

namespace profconv {

namespace unwind {

FrameSection SectionOf(const Binary& binary, const Binary::Table& table);

// A place in a file's machine code.
struct Instruction {
  ElfAddress address;
  absl::string_view code;  // Its whole section. Empty if only a debug file was found.
  size_t at = 0;           // In `code`.
  bool is_in_plt = false;
};

// A binary's unwind tables, each indexed when it is first needed. Threads may share it.
class Module {
 public:
  // The binary must be of that instruction set, and outlive the module.
  Module(const Binary& binary, const InstructionSet& instructions)
      : binary_(binary), instructions_(instructions) {}

  const Runtimes& runtimes() const;

  // False if only a debug file was found, which also lacks .eh_frame.
  bool has_code() const;

  // For an offset inside a mapping of `size` bytes from `start`. Nothing if it is in no code.
  std::optional<Instruction> Locate(FileOffset offset, FileOffset start, uint64_t size) const;

  // The row from the file's tables, or from code that is recognized. Unless `is_interrupted`, the
  // place is the last byte of a call.
  std::optional<Row> RowAt(const Instruction& place, bool is_interrupted) const;

 private:
  const FrameTable& eh_frame() const;
  const FrameTable& debug_frame() const;
  bool IsInEntryCode(ElfAddress address) const;

  const Binary& binary_;
  const InstructionSet& instructions_;
  mutable std::once_flag runtimes_once_;
  mutable Runtimes runtimes_;
  mutable std::once_flag eh_frame_once_;
  mutable std::unique_ptr<FrameTable> eh_frame_;
  mutable std::once_flag debug_frame_once_;
  mutable std::unique_ptr<FrameTable> debug_frame_;
};

// One executable mapping of a process.
struct Code {
  bool Contains(RuntimeAddress address) const { return start <= address && address < limit; }
  FileOffset ToFileOffset(RuntimeAddress address) const { return offset + (address - start); }

  std::optional<Instruction> Locate(RuntimeAddress address) const {
    if (module == nullptr) return std::nullopt;
    return module->Locate(ToFileOffset(address), offset, limit - start);
  }

  RuntimeAddress start;
  RuntimeAddress limit;
  FileOffset offset;
  const Module* module =
      nullptr;  // Null for generated code without tables, and for a file that was not found.
  bool is_generated = false;
};

// Gives the code at an address of a process, or null. Results must last as long as one unwinding.
using CodeFinder = absl::FunctionRef<const Code*(RuntimeAddress)>;

}  // namespace unwind
}  // namespace profconv

#endif  // PROFCONV_UNWIND_STEP_CODE_H_
