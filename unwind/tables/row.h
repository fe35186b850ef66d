#ifndef PROFCONV_UNWIND_TABLES_ROW_H_
#define PROFCONV_UNWIND_TABLES_ROW_H_

#include <array>
#include <cstdint>

#include "absl/strings/string_view.h"

namespace profconv::unwind {

// How to get one value that the caller had. The CFA, or canonical frame address, is the stack
// pointer just before the call.
struct Rule {
  enum class Kind : uint8_t {
    kSame,          // The register still holds it.
    kUndefined,     // It is lost.
    kAtCfa,         // It is stored at CFA + offset.
    kCfa,           // It is CFA + offset.
    kRegister,      // It is register `base` + offset.
    kAtExpression,  // It is stored where the expression says.
    kExpression,    // It is what the expression gives.
  };

  static Rule AtCfa(int64_t offset) { return {Kind::kAtCfa, 0, offset}; }
  static Rule Register(uint64_t base, int64_t offset) { return {Kind::kRegister, base, offset}; }

  Kind kind = Kind::kSame;
  uint64_t base = 0;
  int64_t offset = 0;
  absl::string_view expression;  // In the table's bytes.
};

// How to get from one instruction to the state of its caller.
struct Row {
  // The general registers and the program counter. Vector registers never lead to a caller.
  static constexpr unsigned kColumns = 33;

  Rule cfa = {Rule::Kind::kUndefined};
  std::array<Rule, kColumns> columns;  // By DWARF number.
  uint8_t return_column = 0;
  bool is_signal = false;  // The "caller" was interrupted, and resumes where no call was made.
  bool switches_stacks = false;  // The caller is on another stack, whatever the rules say.
};

// For code without a row: the last instruction before it that set up a frame pointer.
struct FrameSetUp {
  uint32_t distance = 0;  // 0 if there is none nearby.
  bool is_own = false;    // No function ends in between.
};

}  // namespace profconv::unwind

#endif  // PROFCONV_UNWIND_TABLES_ROW_H_
