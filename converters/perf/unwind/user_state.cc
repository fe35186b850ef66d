#include "converters/perf/unwind/user_state.h"

#include <cstdint>
#include <iterator>
#include <optional>

#include "absl/strings/match.h"
#include "base/io/byte_reader.h"

namespace profconv::perf {
namespace {

using unwind::InstructionSet;

constexpr uint8_t kUnused = unwind::Registers::kCount;

// DWARF's numbers, in the order of the kernel's asm/perf_regs.h. On AArch64 the two agree.
constexpr uint8_t kX86Numbers[] = {
    0,       3,       2,       1,       4,       5,       6,       7,  16,  // ax to sp, and ip.
    kUnused, kUnused, kUnused, kUnused, kUnused, kUnused, kUnused,          // Flags and segments.
    8,       9,       10,      11,      12,      13,      14,      15,
};

constexpr uint8_t kI386Numbers[] = {0, 3, 1, 2, 6, 7, 5, 4, 8};

// Whether a mask has the stack pointer and program counter, and nothing but an architecture's own.
bool Fits(uint64_t mask, uint64_t required, uint64_t allowed) {
  return (mask & required) == required && (mask & ~allowed) == 0;
}

}  // namespace

const InstructionSet* InstructionSetOf(absl::string_view arch, const Event& event) {
  const uint64_t mask = event.user_registers;
  if (arch.empty() ? Fits(mask, 0x180, 0xff'ffff) : arch == "x86_64" || arch == "amd64") {
    return &InstructionSet::X86_64();
  }
  if (arch.size() == 4 && arch[0] == 'i' && absl::EndsWith(arch, "86"))
    return &InstructionSet::I386();
  if (arch.empty() ? Fits(mask, 0x1'8000'0000, 0x4001'ffff'ffff)
                   : absl::StartsWith(arch, "aarch64") || arch == "arm64") {
    return &InstructionSet::Aarch64();
  }
  return nullptr;
}

bool ReadUserState(const InstructionSet& instructions, const Event& event, const Sample& sample,
                   unwind::Snapshot& snapshot) {
  const bool is_x86 = &instructions == &InstructionSet::X86_64();
  ByteReader values(sample.user_registers, event.order);
  for (uint64_t mask = event.user_registers; mask != 0 && !values.empty(); mask &= mask - 1) {
    unsigned number = __builtin_ctzll(mask);
    if (is_x86) number = number < std::size(kX86Numbers) ? kX86Numbers[number] : kUnused;
    uint64_t value = values.U64();
    if (&instructions == &InstructionSet::I386()) {
      number = number < std::size(kI386Numbers) ? kI386Numbers[number] : kUnused;
      value &= UINT32_MAX;
    }
    if (number < kUnused) snapshot.registers.Set(number, value);
  }
  const InstructionSet::Convention& convention = instructions.convention();
  const std::optional<uint64_t> pc = snapshot.registers.Get(convention.program_counter);
  const std::optional<uint64_t> sp = snapshot.registers.Get(convention.stack_pointer);
  if (!pc || !sp) return false;
  snapshot.pc = RuntimeAddress(*pc);
  snapshot.stack = {*sp, sample.user_stack, event.order, convention.word_size};
  return true;
}

bool IsCopyFull(const Event& event, const Sample& sample) {
  const absl::string_view copy = sample.user_stack;
  // In the record, the size of the room comes just before it.
  return !copy.empty() && Load<uint64_t>(copy.data() - 8, event.order) == copy.size();
}

}  // namespace profconv::perf
