#include "unwind/tables/expression.h"

#include <array>

#include "base/io/byte_reader.h"

namespace profconv::unwind {
namespace {

// DW_OP. See section 2.5 of DWARF 5.
enum Opcode : uint8_t {
  kDeref = 0x06,
  kConst1u = 0x08,
  kConst1s = 0x09,
  kConst2u = 0x0a,
  kConst2s = 0x0b,
  kConst4u = 0x0c,
  kConst4s = 0x0d,
  kConst8u = 0x0e,
  kConst8s = 0x0f,
  kConstu = 0x10,
  kConsts = 0x11,
  kDup = 0x12,
  kDrop = 0x13,
  kOver = 0x14,
  kPick = 0x15,
  kSwap = 0x16,
  kRot = 0x17,
  kAbs = 0x19,
  kAnd = 0x1a,
  kDiv = 0x1b,
  kMinus = 0x1c,
  kMod = 0x1d,
  kMul = 0x1e,
  kNeg = 0x1f,
  kNot = 0x20,
  kOr = 0x21,
  kPlus = 0x22,
  kPlusUconst = 0x23,
  kShl = 0x24,
  kShr = 0x25,
  kShra = 0x26,
  kXor = 0x27,
  kBra = 0x28,
  kEq = 0x29,
  kGe = 0x2a,
  kGt = 0x2b,
  kLe = 0x2c,
  kLt = 0x2d,
  kNe = 0x2e,
  kSkip = 0x2f,
  kLit0 = 0x30,
  kLit31 = 0x4f,
  kBreg0 = 0x70,
  kBreg31 = 0x8f,
  kBregx = 0x92,
  kDerefSize = 0x94,
  kNop = 0x96,
};

constexpr int kMostSteps = 256;

std::optional<uint64_t> ReadConstant(uint8_t opcode, ByteReader& reader) {
  switch (opcode) {
    case kConst1u:
      return reader.U8();
    case kConst1s:
      return static_cast<int8_t>(reader.U8());
    case kConst2u:
      return reader.U16();
    case kConst2s:
      return static_cast<int16_t>(reader.U16());
    case kConst4u:
      return reader.U32();
    case kConst4s:
      return static_cast<int32_t>(reader.U32());
    case kConstu:
      return reader.Uleb128();
    case kConsts:
      return reader.Sleb128();
    default:
      return reader.U64();
  }
}

std::optional<uint64_t> Combine(uint8_t opcode, uint64_t a, uint64_t b) {
  const auto signed_a = static_cast<int64_t>(a);
  const auto signed_b = static_cast<int64_t>(b);
  switch (opcode) {
    case kAnd:
      return a & b;
    case kOr:
      return a | b;
    case kXor:
      return a ^ b;
    case kPlus:
      return a + b;
    case kMinus:
      return a - b;
    case kMul:
      return a * b;
    case kDiv:
      if (b == 0) return std::nullopt;
      return signed_b == -1 ? -a : static_cast<uint64_t>(signed_a / signed_b);
    case kMod:
      return b == 0 ? std::nullopt : std::optional(a % b);
    case kShl:
      return b < 64 ? a << b : 0;
    case kShr:
      return b < 64 ? a >> b : 0;
    case kShra:
      return signed_a >> (b < 64 ? b : 63);
    case kEq:
      return a == b;
    case kNe:
      return a != b;
    case kGe:
      return signed_a >= signed_b;
    case kGt:
      return signed_a > signed_b;
    case kLe:
      return signed_a <= signed_b;
    case kLt:
      return signed_a < signed_b;
    default:
      return std::nullopt;
  }
}

class Evaluator {
 public:
  Evaluator(absl::string_view expression, const Registers& registers, const StackCopy& stack)
      : reader_(expression, stack.order), registers_(registers), stack_(stack) {}

  Evaluation Run(std::optional<uint64_t> cfa) {
    if (cfa) Push(cfa);
    for (int step = 0; ok_ && !reader_.empty(); ++step) {
      if (step == kMostSteps) return {};
      Execute(reader_.U8());
    }
    const uint64_t value = Pop();
    if (!ok_ || !reader_.ok()) return {std::nullopt, missed_address_};
    return {value};
  }

 private:
  void Execute(uint8_t opcode) {
    if (opcode >= kLit0 && opcode <= kLit31) return Push(opcode - kLit0);
    if (opcode >= kBreg0 && opcode <= kBreg31) return PushRegister(opcode - kBreg0);
    if (opcode >= kConst1u && opcode <= kConsts) return Push(ReadConstant(opcode, reader_));
    switch (opcode) {
      case kBregx:
        return PushRegister(reader_.Uleb128());
      case kDeref:
        return Dereference(stack_.word_size);
      case kDerefSize:
        return Dereference(reader_.U8());
      case kDup:
        return Pick(0);
      case kOver:
        return Pick(1);
      case kPick:
        return Pick(reader_.U8());
      case kDrop:
        Pop();
        return;
      case kSwap:
        return Sink(1);
      case kRot:
        return Sink(2);
      case kAbs: {
        const uint64_t value = Pop();
        return Push(static_cast<int64_t>(value) < 0 ? -value : value);
      }
      case kNeg:
        return Push(-Pop());
      case kNot:
        return Push(~Pop());
      case kPlusUconst:
        return Push(Pop() + reader_.Uleb128());
      case kSkip:
        return Jump(true);
      case kBra:
        return Jump(Pop() != 0);
      case kNop:
        return;
      default: {
        const uint64_t top = Pop();
        return Push(Combine(opcode, Pop(), top));
      }
    }
  }

  void Push(std::optional<uint64_t> value) {
    ok_ = ok_ && value && depth_ < operands_.size();
    if (ok_) operands_[depth_++] = value.value_or(0);
  }

  uint64_t Pop() {
    ok_ = ok_ && depth_ > 0;
    return ok_ ? operands_[--depth_] : 0;
  }

  void Pick(size_t index) {
    Push(index < depth_ ? std::optional(operands_[depth_ - 1 - index]) : std::nullopt);
  }

  // Moves the top operand below the next `count`.
  void Sink(size_t count) {
    ok_ = ok_ && count < depth_;
    for (size_t i = 1; ok_ && i <= count; ++i) {
      std::swap(operands_[depth_ - i], operands_[depth_ - i - 1]);
    }
  }

  void PushRegister(uint64_t number) {
    const int64_t offset = reader_.Sleb128();
    const std::optional<uint64_t> value = registers_.Get(number);
    Push(value ? std::optional(*value + offset) : std::nullopt);
  }

  void Dereference(uint8_t size) {
    const uint64_t address = Pop();
    const std::optional<uint64_t> word = stack_.Word(address);
    if (ok_ && !word) missed_address_ = address;
    if (!word || size == 0 || size > 8) return Push(std::nullopt);
    const int unwanted = 64 - 8 * size;
    Push((stack_.order == ByteOrder::kLittle ? *word << unwanted : *word) >> unwanted);
  }

  void Jump(bool is_taken) {
    const auto distance = static_cast<int16_t>(reader_.U16());
    if (is_taken) reader_.Seek(reader_.position() + distance);
  }

  ByteReader reader_;
  const Registers& registers_;
  const StackCopy& stack_;
  std::array<uint64_t, 32> operands_ = {};
  size_t depth_ = 0;
  bool ok_ = true;
  std::optional<uint64_t> missed_address_;
};

}  // namespace

Evaluation Evaluate(absl::string_view expression, const Registers& registers,
                    const StackCopy& stack, std::optional<uint64_t> cfa) {
  return Evaluator(expression, registers, stack).Run(cfa);
}

}  // namespace profconv::unwind
