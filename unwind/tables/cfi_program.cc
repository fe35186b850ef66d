#include "unwind/tables/cfi_program.h"

#include <vector>

namespace profconv::unwind {
namespace {

// DW_CFA.
enum Opcode : uint8_t {
  kNop = 0x00,
  kSetLoc = 0x01,
  kAdvanceLoc1 = 0x02,
  kAdvanceLoc2 = 0x03,
  kAdvanceLoc4 = 0x04,
  kOffsetExtended = 0x05,
  kRestoreExtended = 0x06,
  kUndefined = 0x07,
  kSameValue = 0x08,
  kRegister = 0x09,
  kRememberState = 0x0a,
  kRestoreState = 0x0b,
  kDefCfa = 0x0c,
  kDefCfaRegister = 0x0d,
  kDefCfaOffset = 0x0e,
  kDefCfaExpression = 0x0f,
  kExpression = 0x10,
  kOffsetExtendedSf = 0x11,
  kDefCfaSf = 0x12,
  kDefCfaOffsetSf = 0x13,
  kValOffset = 0x14,
  kValOffsetSf = 0x15,
  kValExpression = 0x16,
  kNegateRaStateWithPc = 0x2c,
  kNegateRaState = 0x2d,
  kArgsSize = 0x2e,
  kNegativeOffsetExtended = 0x2f,
  // These have an operand in their low bits.
  kAdvanceLoc = 0x40,
  kOffset = 0x80,
  kRestore = 0xc0,
  kOperandMask = 0x3f,
};

constexpr size_t kMostRememberedRows = 64;

class Interpreter {
 public:
  Interpreter(const FrameSection& section, const Fde& fde, ElfAddress target)
      : section_(section), fde_(fde), target_(target), location_(fde.start) {
    row_.return_column = fde.cie.return_column;
    row_.is_signal = fde.cie.is_signal;
  }

  std::optional<Row> Run() {
    if (!RunPart(fde_.cie.instructions)) return std::nullopt;
    initial_ = row_;
    if (!RunPart(fde_.instructions)) return std::nullopt;
    return row_;
  }

 private:
  bool RunPart(absl::string_view instructions) {
    reader_ = ByteReader(instructions, section_.order);
    while (!reader_.empty() && location_ <= target_) {
      if (!Execute(reader_.U8())) return false;
    }
    return reader_.ok();
  }

  bool Execute(uint8_t opcode) {
    const uint8_t operand = opcode & kOperandMask;
    switch (opcode > kOperandMask ? opcode - operand : opcode) {
      case kAdvanceLoc:
        return Advance(operand);
      case kAdvanceLoc1:
        return Advance(reader_.U8());
      case kAdvanceLoc2:
        return Advance(reader_.U16());
      case kAdvanceLoc4:
        return Advance(reader_.U32());
      case kSetLoc:
        return MoveTo(ReadPointer(section_, fde_.cie.pointer_encoding, reader_));
      case kOffset:
        return Set(operand, Rule::AtCfa(Scaled(reader_.Uleb128())));
      case kRestore:
        return Restore(operand);
      case kRememberState:
        remembered_.push_back(row_);
        return remembered_.size() <= kMostRememberedRows;
      case kRestoreState:
        if (remembered_.empty()) return false;
        row_ = remembered_.back();
        remembered_.pop_back();
        return true;
      case kArgsSize:
        reader_.Uleb128();
        return true;
      case kNop:
      // The unwinder strips signatures from all return addresses, so it need not know which have
      // one.
      case kNegateRaState:
      case kNegateRaStateWithPc:
        return true;
      default:
        return DefineCfa(opcode) || DefineColumn(opcode, reader_.Uleb128());
    }
  }

  // False, with nothing read, for other opcodes.
  bool DefineCfa(uint8_t opcode) {
    Rule& cfa = row_.cfa;
    if (opcode == kDefCfaExpression) {
      // The offset stays: hand-written code goes back to it by naming just a register.
      cfa.kind = Rule::Kind::kExpression;
      cfa.expression = Block();
      return true;
    }
    const bool has_register = opcode == kDefCfa || opcode == kDefCfaSf || opcode == kDefCfaRegister;
    const bool has_offset = opcode == kDefCfa || opcode == kDefCfaOffset;
    const bool has_scaled_offset = opcode == kDefCfaSf || opcode == kDefCfaOffsetSf;
    if (has_register) cfa = Rule::Register(reader_.Uleb128(), cfa.offset);
    if (has_offset) cfa.offset = static_cast<int64_t>(reader_.Uleb128());
    if (has_scaled_offset) cfa.offset = Scaled(reader_.Sleb128());
    return has_register || has_offset || has_scaled_offset;
  }

  bool DefineColumn(uint8_t opcode, uint64_t column) {
    switch (opcode) {
      case kOffsetExtended:
        return Set(column, Rule::AtCfa(Scaled(reader_.Uleb128())));
      case kOffsetExtendedSf:
        return Set(column, Rule::AtCfa(Scaled(reader_.Sleb128())));
      case kNegativeOffsetExtended:
        return Set(column, Rule::AtCfa(Scaled(-reader_.Uleb128())));
      case kValOffset:
        return Set(column, {Rule::Kind::kCfa, 0, Scaled(reader_.Uleb128())});
      case kValOffsetSf:
        return Set(column, {Rule::Kind::kCfa, 0, Scaled(reader_.Sleb128())});
      case kRestoreExtended:
        return Restore(column);
      case kUndefined:
        return Set(column, {Rule::Kind::kUndefined});
      case kSameValue:
        return Set(column, {Rule::Kind::kSame});
      case kRegister:
        return Set(column, Rule::Register(reader_.Uleb128(), 0));
      case kExpression:
        return Set(column, {Rule::Kind::kAtExpression, 0, 0, Block()});
      case kValExpression:
        return Set(column, {Rule::Kind::kExpression, 0, 0, Block()});
      default:
        return false;
    }
  }

  bool Advance(uint64_t delta) { return MoveTo(location_ + delta * fde_.cie.code_factor); }

  bool MoveTo(std::optional<ElfAddress> location) {
    if (!location || *location < location_) return false;
    location_ = *location;
    return true;
  }

  bool Set(uint64_t number, const Rule& rule) {
    const uint64_t column = section_.Column(number);
    if (column < Row::kColumns) row_.columns[column] = rule;
    return true;
  }

  bool Restore(uint64_t number) {
    const uint64_t column = section_.Column(number);
    return column >= Row::kColumns || Set(number, initial_.columns[column]);
  }

  // Unsigned, so that a damaged operand wraps.
  int64_t Scaled(uint64_t operand) const {
    return static_cast<int64_t>(operand * static_cast<uint64_t>(fde_.cie.data_factor));
  }

  absl::string_view Block() { return reader_.Bytes(reader_.Uleb128()); }

  const FrameSection& section_;
  const Fde& fde_;
  const ElfAddress target_;
  ElfAddress location_;
  ByteReader reader_{{}};
  Row row_;
  Row initial_;  // As the CIE left it.
  std::vector<Row> remembered_;
};

}  // namespace

std::optional<Row> RunCfiProgram(const FrameSection& section, const Fde& fde, ElfAddress address) {
  return Interpreter(section, fde, address).Run();
}

}  // namespace profconv::unwind
