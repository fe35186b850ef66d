#include "unwind/step/unwinder.h"

#include <optional>

#include "absl/algorithm/container.h"
#include "absl/types/span.h"
#include "unwind/step/frame_pointer.h"
#include "unwind/tables/expression.h"

namespace profconv::unwind {
namespace {

// One stack's unwinding. Each Step method moves to the caller and gives true, or sets `ending_`.
// A step must move up the stack and stay inside its copy, so a walk always ends.
class Walk {
 public:
  Walk(const InstructionSet& instructions, RowCache& rows, const Snapshot& snapshot,
       CodeFinder find_code, std::vector<RuntimeAddress>& out)
      : instructions_(instructions),
        convention_(instructions.convention()),
        stack_(snapshot.stack),
        process_{instructions, stack_, find_code},
        rows_(rows),
        out_(out),
        pc_(snapshot.pc),
        code_(find_code(pc_)),
        registers_(snapshot.registers),
        bottom_(stack_.start) {}

  Ending Run() {
    out_.push_back(pc_);
    if (code_ == nullptr) return Ending::kNoRules;
    while (Step()) {
    }
    return ending_;
  }

 private:
  bool Step() {
    const CompactRow& row = rows_.Find(*code_, out_.back(), is_interrupted_);
    if (row.kind == CompactRow::Kind::kOutermost) return End(Ending::kComplete);
    if (row.kind == CompactRow::Kind::kOtherStack) return End(Ending::kOtherStack);
    if (bottom_ - stack_.start > stack_.bytes.size()) return End(Ending::kCopyEnds);
    switch (row.kind) {
      case CompactRow::Kind::kSimple:
        return StepBySimple(row);
      case CompactRow::Kind::kGeneral:
        return StepBy(*row.general);
      default:
        if (code_->module == nullptr && IsInTrampoline()) return StepBy(instructions_.SignalRow());
        return StepWithoutTable(row.set_up);
    }
  }

  // For code that cannot be read, such as another machine's vdso.
  bool IsInTrampoline() const {
    const std::optional<uint64_t> sp = registers_.Get(convention_.stack_pointer);
    if (!sp || !instructions_.IsSignalFrame(stack_, *sp)) return false;
    // With a link register, a handler that has taken no stack has the same stack pointer.
    if (!is_interrupted_ || !convention_.link_register) return true;
    return pc_.value() - registers_.Get(*convention_.link_register).value_or(0) <= 8;
  }

  bool StepBySimple(const CompactRow& row) {
    const std::optional<uint64_t> base = registers_.Get(row.cfa_register);
    const std::optional<uint64_t> cfa = base ? *base + row.cfa_offset : CfaByFrameRecord(row);
    if (!cfa) return End(Ending::kBadRules);
    registers_.Set(convention_.program_counter, std::nullopt);
    for (int i = 0; i < row.saved_count; ++i) {
      const unsigned column = row.saved_columns[i];
      const uint64_t slot = *cfa + int64_t{convention_.word_size} * row.saved_words[i];
      if (!WasPopped(slot)) registers_.Set(column, Read(slot));
    }
    return Return(registers_.Get(row.return_column), *cfa);
  }

  // An AArch64 frame record may lie anywhere in its frame, so following one loses the stack
  // pointer. The next row that places a record gives it back.
  std::optional<uint64_t> CfaByFrameRecord(const CompactRow& row) const {
    const std::optional<uint64_t> record = registers_.Get(convention_.frame_pointer);
    if (!record || row.cfa_register != convention_.stack_pointer) return std::nullopt;
    for (int i = 0; i + 1 < row.saved_count; ++i) {
      if (row.saved_columns[i] == convention_.frame_pointer &&
          row.saved_columns[i + 1] == row.return_column &&
          row.saved_words[i + 1] == row.saved_words[i] + 1) {
        return *record - int64_t{8} * row.saved_words[i];
      }
    }
    return std::nullopt;
  }

  bool StepBy(const Row& row) {
    if (row.is_signal) out_.back() = pc_;  // No call lies before a trampoline.
    registers_.Set(convention_.program_counter, pc_.value());
    const std::optional<uint64_t> cfa = ValueOf(row.cfa, std::nullopt);
    if (!cfa) return EndForUnknownValue();
    Registers caller = registers_;
    for (unsigned column = 0; column < Row::kColumns; ++column) {
      std::optional<uint64_t> same = registers_.Get(column);
      if (column == convention_.stack_pointer) same = cfa;
      if (column == convention_.program_counter) same = std::nullopt;
      caller.Set(column, Recover(row, column, *cfa, same));
    }
    registers_ = caller;
    const std::optional<uint64_t> pc = registers_.Get(row.return_column);
    const std::optional<uint64_t> sp = registers_.Get(convention_.stack_pointer);
    if (!pc || !sp) return EndForUnknownValue();
    registers_.Set(convention_.program_counter, std::nullopt);
    return row.is_signal ? Resume(RuntimeAddress(*pc), *sp) : Return(pc, *sp);
  }

  // A register's value in the caller. `same` is what it holds now.
  std::optional<uint64_t> Recover(const Row& row, unsigned column, uint64_t cfa,
                                  std::optional<uint64_t> same) {
    const Rule& rule = row.columns[column];
    if (rule.kind == Rule::Kind::kSame) return same;
    const std::optional<uint64_t> value = ValueOf(rule, cfa);
    const bool is_computed_slot = rule.kind == Rule::Kind::kAtExpression;
    if (!value || !(is_computed_slot || rule.kind == Rule::Kind::kAtCfa)) return value;
    // In a realigned frame, GCC locates the saved frame pointer by the frame pointer, even after
    // the epilogue has made that the caller's.
    const bool is_stale = is_computed_slot && column == convention_.frame_pointer &&
                          is_interrupted_ && !row.is_signal && *value >= cfa;
    return is_stale || WasPopped(*value) ? same : Read(*value);
  }

  // For a rule that names a slot, this is the slot's address.
  std::optional<uint64_t> ValueOf(const Rule& rule, std::optional<uint64_t> cfa) {
    if (rule.kind == Rule::Kind::kSame || rule.kind == Rule::Kind::kUndefined) return std::nullopt;
    if (rule.kind == Rule::Kind::kAtExpression || rule.kind == Rule::Kind::kExpression) {
      const Evaluation result = Evaluate(rule.expression, registers_, stack_, cfa);
      if (result.missed_address) Miss(*result.missed_address);
      return result.value;
    }
    const std::optional<uint64_t> base =
        rule.kind == Rule::Kind::kRegister ? registers_.Get(rule.base) : cfa;
    return base ? std::optional(*base + rule.offset) : std::nullopt;
  }

  bool StepWithoutTable(FrameSetUp set_up) {
    const uint64_t record = registers_.Get(convention_.frame_pointer).value_or(0);
    if (record == 0 && last_record_end_ == bottom_) return End(Ending::kComplete);
    switch (JudgeFrame(process_, {pc_, is_interrupted_, *code_, registers_, bottom_, set_up})) {
      case FrameShape::kFrameless:
        return StepBy(instructions_.FramelessRow(0));
      case FrameShape::kRecord:
        return StepByRecord(record);
      case FrameShape::kRecordBeyond:
        return End(Ending::kCopyEnds);
      case FrameShape::kRecordElsewhere:
        return End(Ending::kOtherStack);
      default:
        return End(Ending::kNoRules);
    }
  }

  bool StepByRecord(uint64_t record) {
    const uint64_t word = convention_.word_size;
    last_record_end_ = record + 2 * word;
    registers_.KeepOnly(0);  // Nothing says where the function saved the others.
    registers_.Set(convention_.frame_pointer, Read(record));
    if (!Return(Read(record + word), record + 2 * word)) return false;
    if (convention_.link_register) registers_.Set(convention_.stack_pointer, FindSignalFrame());
    return true;
  }

  // After a signal handler's record, the next is one that the kernel puts above its signal frame,
  // with copies of two of the registers in that frame.
  std::optional<uint64_t> FindSignalFrame() const {
    const uint64_t record = registers_.Get(convention_.frame_pointer).value_or(0);
    if (record - bottom_ > kLargestSignalFrame) return std::nullopt;
    for (uint64_t into = 0; into + kSmallestSignalFrame <= record - bottom_; into += 16) {
      if (!instructions_.IsSignalFrame(stack_, bottom_ + into)) continue;
      const int64_t saved_at = instructions_.SignalRow().columns[convention_.frame_pointer].offset;
      const uint64_t saved = bottom_ + into + saved_at;
      if (stack_.Word(saved) == stack_.Word(record) &&
          stack_.Word(saved + 8) == stack_.Word(record + 8)) {
        return bottom_ + into;
      }
    }
    return std::nullopt;
  }

  bool Return(std::optional<uint64_t> return_address, uint64_t sp) {
    if (!return_address) return EndForUnknownValue();
    if (*return_address == 0) return End(Ending::kComplete);
    // Only a function that has made no call may have taken no stack.
    if (sp < bottom_ || (sp - bottom_ < convention_.word_size && !is_interrupted_))
      return End(Ending::kBadRules);
    const Process::CodePointer caller = process_.Follow(*return_address);
    if (caller.code == nullptr) return End(Ending::kBadRules);
    registers_.KeepOnly(convention_.preserved);
    registers_.Set(convention_.stack_pointer, sp);
    MoveTo(caller.address, caller.code, sp, /*is_interrupted=*/false);
    return true;
  }

  bool Resume(RuntimeAddress pc, uint64_t sp) {
    const Code* code = process_.find_code(pc);
    if (code == nullptr) return End(Ending::kBadRules);
    const bool is_same_stack = sp > bottom_ && sp - bottom_ <= kLargestSignalFrame;
    MoveTo(pc, code, sp, /*is_interrupted=*/true);
    return is_same_stack || End(Ending::kOtherStack);
  }

  void MoveTo(RuntimeAddress pc, const Code* code, uint64_t sp, bool is_interrupted) {
    pc_ = pc;
    code_ = code;
    bottom_ = sp;
    is_interrupted_ = is_interrupted;
    out_.push_back(is_interrupted || pc == code->start ? pc : pc - 1);
  }

  // Compilers leave a register's rule in force after the epilogue has loaded it back.
  bool WasPopped(uint64_t slot) const { return slot < bottom_ && is_interrupted_; }

  std::optional<uint64_t> Read(uint64_t address) {
    const std::optional<uint64_t> word = stack_.Word(address);
    if (!word) Miss(address);
    return word;
  }

  void Miss(uint64_t address) {
    // Hand-written code keeps values below the stack pointer, where the copy starts.
    if_value_is_unknown_ = address >= stack_.start ? Ending::kCopyEnds : Ending::kOtherStack;
  }

  bool EndForUnknownValue() { return End(if_value_is_unknown_); }

  bool End(Ending ending) {
    ending_ = ending;
    return false;
  }

  static constexpr uint64_t kSmallestSignalFrame = 1 << 10;
  static constexpr uint64_t kLargestSignalFrame = 16 << 10;  // With all vector registers.

  const InstructionSet& instructions_;
  const InstructionSet::Convention& convention_;
  const StackCopy& stack_;
  const Process process_;
  RowCache& rows_;
  std::vector<RuntimeAddress>& out_;

  // The present frame.
  RuntimeAddress pc_;
  const Code* code_;
  Registers registers_;
  uint64_t bottom_;  // Its stack pointer or, if that is unknown, a lower bound.
  bool is_interrupted_ = true;

  std::optional<uint64_t> last_record_end_;
  Ending if_value_is_unknown_ = Ending::kBadRules;
  Ending ending_ = Ending::kComplete;
};

}  // namespace

Ending Unwinder::Unwind(const Snapshot& snapshot, CodeFinder find_code,
                        std::vector<RuntimeAddress>& out) {
  return Walk(*instructions_, rows_, snapshot, find_code, out).Run();
}

std::optional<RuntimeAddress> Unwinder::CallerInLinkRegister(RuntimeAddress pc, uint64_t link,
                                                             CodeFinder find_code) {
  const Code* code = find_code(pc);
  if (code == nullptr) return std::nullopt;
  const CompactRow& row = rows_.Find(*code, pc, /*is_interrupted=*/true);
  const auto saved = absl::MakeConstSpan(row.saved_columns.data(), row.saved_count);
  if (row.kind != CompactRow::Kind::kSimple ||
      row.return_column != instructions_->convention().link_register ||
      absl::c_linear_search(saved, row.return_column)) {
    return std::nullopt;
  }
  const StackCopy no_stack;
  const Process::CodePointer caller = Process{*instructions_, no_stack, find_code}.Follow(link);
  return caller.code != nullptr ? std::optional(caller.address - 1) : std::nullopt;
}

}  // namespace profconv::unwind
