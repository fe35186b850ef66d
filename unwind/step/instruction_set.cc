#include "unwind/step/instruction_set.h"

#include <elf.h>

#include <initializer_list>

#include "base/io/byte_reader.h"

namespace profconv::unwind {
namespace {

template <size_t N>
constexpr absl::string_view Bytes(const char (&literal)[N]) {
  return {literal, N - 1};
}

// An offset that wrapped below zero has nothing.
bool Has(absl::string_view code, size_t at, absl::string_view wanted) {
  return at <= code.size() && code.substr(at, wanted.size()) == wanted;
}

bool IsInside(absl::string_view code, size_t at, absl::string_view wanted) {
  for (size_t into = 0; into < wanted.size(); ++into) {
    if (Has(code, at - into, wanted)) return true;
  }
  return false;
}

// What the two widths of x86 have in common.
class X86Family : public InstructionSet {
 public:
  // A lazy stub pushes its number and jumps to the first entry, which pushes another word.
  Row PltRow(absl::string_view plt, size_t at) const override {
    const size_t into = at % 16;
    const size_t entry = at - into;
    const int64_t word = convention().word_size;
    if (Has(plt, entry, "\xff\x35") || Has(plt, entry, "\xff\xb3")) {
      return FramelessRow(into == 0 ? word : 2 * word);
    }
    const size_t push = Has(plt, entry, "\xf3\x0f\x1e") ? 4 : 6;
    return FramelessRow(into > push && plt[entry + push] == '\x68' ? word : 0);
  }

  std::optional<Call> CallBefore(absl::string_view code, size_t at) const override {
    if (Has(code, at - 5, "\xe8")) {
      return Call{static_cast<int32_t>(Load<uint32_t>(code.data() + at - 4))};
    }
    for (size_t size = 2; size <= 7 && size <= at; ++size) {
      if (IndirectCallSize(code.substr(at - size, size)) == size) return Call{};
    }
    return std::nullopt;
  }

  bool MayLeaveFrame(absl::string_view code) const override {  // pop %rbp, leave and ret
    return code.find_first_of("\x5d\xc9\xc3") != absl::string_view::npos;
  }

 protected:
  using InstructionSet::InstructionSet;
  ~X86Family() = default;

 private:
  // Opcode FF /2, whose size follows from its ModRM and SIB bytes. Zero for anything else.
  static size_t IndirectCallSize(absl::string_view code) {
    ByteReader reader(code);
    const uint8_t opcode = reader.U8();
    const uint8_t modrm = reader.U8();
    if (opcode != 0xff || (modrm >> 3 & 7) != 2) return 0;
    const int mode = modrm >> 6;
    if (mode == 3) return 2;
    const bool has_sib = (modrm & 7) == 4;
    const int base = (has_sib ? reader.U8() : modrm) & 7;
    const size_t size = has_sib ? 3 : 2;
    if (mode == 1) return size + 1;
    return mode == 2 || base == 5 ? size + 4 : size;
  }
};

// Its signal trampolines are in the vdso or the C library, and have tables there.
class X86Of32Bits final : public X86Family {
 public:
  // ebx, esp, ebp, esi and edi are preserved.
  constexpr X86Of32Bits() : X86Family({EM_386, 4, 5, 8, std::nullopt, 0xf8, false, 4}) {}

  bool IsSignalReturn(absl::string_view /*code*/, size_t /*at*/) const override { return false; }
  bool IsSignalFrame(const StackCopy& /*stack*/, uint64_t /*address*/) const override {
    return false;
  }
  Row SignalRow() const override { return {}; }

  std::optional<Row> PrologueOrEpilogueRow(absl::string_view code, size_t at) const override {
    constexpr auto kPrologue = Bytes("\x55\x89\xe5");  // push %ebp; mov %esp, %ebp
    if (Has(code, at - 1, kPrologue)) return FramelessRow(4);
    if (Has(code, at, kPrologue) || Has(code, at, "\xc3")) return FramelessRow(0);
    return std::nullopt;
  }

  std::optional<size_t> LastFrameSetUp(absl::string_view code) const override {
    const size_t at = code.rfind("\x89\xe5");
    return at != absl::string_view::npos ? std::optional(at) : std::nullopt;
  }

  bool TakesStack(absl::string_view code) const override {  // sub $N, %esp
    return code.find("\x83\xec") != absl::string_view::npos ||
           code.find("\x81\xec") != absl::string_view::npos;
  }
};

class X86 final : public X86Family {
 public:
  // rbx, rbp, rsp and r12 to r15 are preserved.
  constexpr X86() : X86Family({EM_X86_64, 7, 6, 16, std::nullopt, 0xf0c8, false}) {}

  bool IsSignalReturn(absl::string_view code, size_t at) const override {
    constexpr auto kCode = Bytes("\x48\xc7\xc0\x0f\0\0\0\x0f\x05");  // mov $15, %rax; syscall
    return IsInside(code, at, kCode);
  }

  bool IsSignalFrame(const StackCopy& stack, uint64_t address) const override {
    constexpr uint64_t kLinkAt = 8;
    constexpr uint64_t kSegmentsAt = kSavedRegistersAt + 18 * kWord;
    constexpr uint64_t kUserSegments = 0x002b'0000'0000'0033;  // ss, fs, gs and cs.
    return stack.Word(address + kLinkAt) == 0U &&
           stack.Word(address + kSegmentsAt) == kUserSegments;
  }

  Row SignalRow() const override {
    Row row = FramelessRow(-kWord);
    row.is_signal = true;
    int64_t at = kSavedRegistersAt;
    // The order of struct sigcontext.
    for (const int column : {8, 9, 10, 11, 12, 13, 14, 15, 5, 4, 6, 3, 1, 0, 2, 7, 16}) {
      row.columns[column] = Rule::AtCfa(at);
      at += kWord;
    }
    return row;
  }

  std::optional<Row> PrologueOrEpilogueRow(absl::string_view code, size_t at) const override {
    constexpr auto kPrologue = Bytes("\x55\x48\x89\xe5");  // push %rbp; mov %rsp, %rbp
    if (Has(code, at - 1, kPrologue)) return FramelessRow(kWord);
    const size_t start = Has(code, at, kEndBranch) ? at + kEndBranch.size() : at;
    if (Has(code, start, kPrologue) || Has(code, at, "\xc3")) return FramelessRow(0);
    return std::nullopt;
  }

  std::optional<size_t> LastFrameSetUp(absl::string_view code) const override {
    for (size_t at = code.size(); at-- > 0;) {
      if (code[at] != '\x48') continue;
      // Both encodings of mov %rsp, %rbp, and the lea N(%rsp), %rbp of Go before 1.21.
      for (const char* set_up : {"\x89\xe5", "\x8b\xec", "\x8d\x6c\x24", "\x8d\xac\x24"}) {
        if (Has(code, at + 1, set_up)) return at;
      }
    }
    return std::nullopt;
  }

  bool TakesStack(absl::string_view code) const override {  // sub $N, %rsp
    return code.find("\x48\x83\xec") != absl::string_view::npos ||
           code.find("\x48\x81\xec") != absl::string_view::npos;
  }

 private:
  static constexpr int64_t kWord = 8;
  static constexpr int64_t kSavedRegistersAt = 40;  // In struct ucontext.
  static constexpr absl::string_view kEndBranch = Bytes("\xf3\x0f\x1e\xfa");
};

class Arm final : public InstructionSet {
 public:
  // x19 to x29, sp and the vector length are preserved.
  constexpr Arm() : InstructionSet({EM_AARCH64, 31, 29, 32, 30, 0x4000'bff8'0000, true}) {}

  bool IsSignalReturn(absl::string_view code, size_t at) const override {
    constexpr auto kCode = Bytes("\x68\x11\x80\xd2\x01\0\0\xd4");  // mov x8, #139; svc #0
    return IsInside(code, at, kCode);
  }

  // The first record after the general registers is always that of the floating-point ones.
  bool IsSignalFrame(const StackCopy& stack, uint64_t address) const override {
    constexpr uint64_t kFirstRecordAt = 592;
    constexpr uint64_t kMagic = 0x46508001;
    constexpr uint64_t kSize = 528;
    return stack.Word(address + kFirstRecordAt) ==
           (stack.order == ByteOrder::kLittle ? kSize << 32 | kMagic : kMagic << 32 | kSize);
  }

  Row SignalRow() const override {
    // After siginfo, the start of ucontext and the fault address come x0 to x30, sp and pc.
    constexpr int64_t kSavedRegistersAt = 128 + 176 + 8;
    Row row = FramelessRow(0);
    row.is_signal = true;
    row.return_column = convention().program_counter;
    for (int64_t column = 0; column <= row.return_column; ++column) {
      row.columns[column] = Rule::AtCfa(kSavedRegistersAt + 8 * column);
    }
    return row;
  }

  // Only the first entry, which calls the dynamic linker, takes stack.
  Row PltRow(absl::string_view plt, size_t at) const override {
    constexpr uint32_t kPush = 0xa9bf7bf0;  // stp x16, x30, [sp, #-16]!
    constexpr size_t kFirstEntrySize = 32;
    const size_t push = Word(plt, 0) == kBtiC ? 4 : 0;
    return FramelessRow(Word(plt, push) == kPush && at > push && at < kFirstEntrySize ? 16 : 0);
  }

  std::optional<Row> PrologueOrEpilogueRow(absl::string_view code, size_t at) const override {
    const uint32_t next = Word(code, at);
    // ret, retaa, retab, paciasp, pacibsp, autiasp and autibsp.
    for (const uint32_t outside_frame : {kBtiC, 0xd65f03c0U, 0xd65f0bffU, 0xd65f0fffU, 0xd503233fU,
                                         0xd503237fU, 0xd50323bfU, 0xd50323ffU}) {
      if (next == outside_frame) return FramelessRow(0);
    }
    if (PushesFrameRecord(next)) return FramelessRow(0);
    const uint32_t last = Word(code, at - 4);
    if (PushesFrameRecord(last)) return FramelessRow(-8 * SignedField(last, 15, 7));
    return std::nullopt;
  }

  std::optional<Call> CallBefore(absl::string_view code, size_t at) const override {
    const uint32_t last = Word(code, at - 4);
    if (last >> 26 == 0x25) return Call{4 * SignedField(last, 0, 26) - 4};  // bl
    if ((last & 0xfefff000) == 0xd63f0000) return Call{};  // blr, perhaps authenticating.
    return std::nullopt;
  }

  std::optional<size_t> LastFrameSetUp(absl::string_view code) const override {
    for (size_t at = code.size() - 4; at < code.size(); at -= 4) {
      if ((Word(code, at) & 0xbf8003ff) == 0x910003fd) return at;  // add or sub x29, sp, #N
    }
    return std::nullopt;
  }

  bool MayLeaveFrame(absl::string_view code) const override {
    for (size_t at = 0; at < code.size(); at += 4) {
      const uint32_t word = Word(code, at);
      // ldp x29, x30 and any ret.
      if ((word & 0xfe407c1f) == 0xa840781d || (word & 0xffff0000) == 0xd65f0000) return true;
    }
    return false;
  }

  bool TakesStack(absl::string_view code) const override {
    for (size_t at = 0; at < code.size(); at += 4) {
      const uint32_t word = Word(code, at);
      if ((word & 0xff8003ff) == 0xd10003ff ||  // sub sp, sp, #N
          (word & 0x3bc003e0) == 0x298003e0 ||  // stp A, B, [sp, #N]!
          (word & 0x3b600fe0) == 0x38000fe0) {  // str A, [sp, #N]!
        return true;
      }
    }
    return false;
  }

 private:
  static constexpr uint32_t kBtiC = 0xd503245f;

  // Instructions are little-endian in any file. Zero is none.
  static uint32_t Word(absl::string_view code, size_t at) {
    return at < code.size() ? ByteReader(code.substr(at)).U32() : 0;
  }

  static int64_t SignedField(uint32_t word, int lowest_bit, int bits) {
    return static_cast<int32_t>(word << (32 - lowest_bit - bits)) >> (32 - bits);
  }

  // stp x29, x30, [sp, #N]!
  static bool PushesFrameRecord(uint32_t word) { return (word & 0xffc07fff) == 0xa9807bfd; }
};

constexpr X86 kX86;
constexpr X86Of32Bits kI386;
constexpr Arm kArm;

}  // namespace

const InstructionSet& InstructionSet::X86_64() { return kX86; }
const InstructionSet& InstructionSet::I386() { return kI386; }
const InstructionSet& InstructionSet::Aarch64() { return kArm; }

Row InstructionSet::FramelessRow(int64_t pushed) const {
  Row row;
  row.cfa = Rule::Register(convention_.stack_pointer, pushed);
  row.return_column = convention_.link_register.value_or(convention_.program_counter);
  if (!convention_.link_register) {
    row.cfa.offset += convention_.word_size;
    row.columns[row.return_column] = Rule::AtCfa(-convention_.word_size);
  }
  return row;
}

}  // namespace profconv::unwind
