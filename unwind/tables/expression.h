#ifndef PROFCONV_UNWIND_TABLES_EXPRESSION_H_
#define PROFCONV_UNWIND_TABLES_EXPRESSION_H_

#include <cstdint>
#include <optional>

#include "absl/strings/string_view.h"
#include "unwind/tables/snapshot.h"

namespace profconv::unwind {

struct Evaluation {
  std::optional<uint64_t> value;
  std::optional<uint64_t> missed_address;  // Set if it failed by reading outside the copy.
};

// Runs a DWARF expression of the kind that call frame information may hold. `cfa`, if given, is its
// first operand. Any bytes are safe: an expression that is damaged, loops, or needs what the
// snapshot lacks has no value.
Evaluation Evaluate(absl::string_view expression, const Registers& registers,
                    const StackCopy& stack, std::optional<uint64_t> cfa);

}  // namespace profconv::unwind

#endif  // PROFCONV_UNWIND_TABLES_EXPRESSION_H_
