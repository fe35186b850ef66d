#ifndef PROFCONV_UNWIND_STEP_INSTRUCTION_SET_H_
#define PROFCONV_UNWIND_STEP_INSTRUCTION_SET_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "absl/strings/string_view.h"
#include "unwind/tables/row.h"
#include "unwind/tables/snapshot.h"

namespace profconv::unwind {

// All that unwinding knows of one architecture: its calling convention, Linux's signal frame, and
// the few instructions that tell where the caller is when no table does.
//
// `code` is a section's or segment's bytes, and `at` an offset in it, or its size.
class InstructionSet {
 public:
  // Registers are given by DWARF number.
  struct Convention {
    uint16_t elf_machine;
    uint8_t stack_pointer;
    uint8_t frame_pointer;
    uint8_t program_counter;
    // Where a call leaves the return address. Without one, it pushes it.
    std::optional<uint8_t> link_register;
    uint64_t preserved;  // A bit for each register that survives a call.
    bool signs_return_addresses;
    uint8_t word_size = 8;
  };

  struct Call {
    std::optional<int64_t> distance;  // From the return address to the target, if it is direct.
  };

  static const InstructionSet& X86_64();
  static const InstructionSet& I386();
  static const InstructionSet& Aarch64();

  const Convention& convention() const { return convention_; }

  // The row of a function that has saved nothing, and has taken `pushed` bytes of stack.
  Row FramelessRow(int64_t pushed) const;

  // Whether this is in the code to which signal handlers return.
  virtual bool IsSignalReturn(absl::string_view code, size_t at) const = 0;

  // The same judged by the stack alone: whether the kernel's signal frame lies at `address`.
  virtual bool IsSignalFrame(const StackCopy& stack, uint64_t address) const = 0;

  virtual Row SignalRow() const = 0;

  // The row inside a procedure linkage table, for which lld and all AArch64 linkers write none.
  virtual Row PltRow(absl::string_view plt, size_t at) const = 0;

  // The row where a function is about to set up its frame pointer, or to return.
  virtual std::optional<Row> PrologueOrEpilogueRow(absl::string_view code, size_t at) const = 0;

  // The call that returns to `at`.
  virtual std::optional<Call> CallBefore(absl::string_view code, size_t at) const = 0;

  // The offset of the last instruction that points the frame pointer at a new frame.
  virtual std::optional<size_t> LastFrameSetUp(absl::string_view code) const = 0;

  // Whether any instruction might load the frame pointer back, or return.
  virtual bool MayLeaveFrame(absl::string_view code) const = 0;

  // Whether any instruction seems to take stack space.
  virtual bool TakesStack(absl::string_view code) const = 0;

 protected:
  constexpr explicit InstructionSet(const Convention& convention) : convention_(convention) {}
  ~InstructionSet() = default;

 private:
  Convention convention_;
};

}  // namespace profconv::unwind

#endif  // PROFCONV_UNWIND_STEP_INSTRUCTION_SET_H_
