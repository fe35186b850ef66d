#ifndef PROFCONV_CONVERTERS_LEGACY_READERS_ROWS_H_
#define PROFCONV_CONVERTERS_LEGACY_READERS_ROWS_H_

#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "converters/legacy/readers/formats.h"
#include "converters/legacy/scanner.h"
#include "converters/legacy/values.h"

namespace profconv::legacy {

// Takes the figures that start a row, and gives its values and any labels. False if they are bad.
using FigureParser = absl::FunctionRef<bool(Scanner&, Values&, std::vector<Label>&)>;

// What becomes of the runtime's frames at the leaf, which Go's comments pass over.
enum class GoLeaves { kKeep, kDrop };

// Reads the body that heap, contention and count profiles share: rows of "FIGURES @ ADDRESSES",
// each perhaps with Go's comments under it, and then perhaps a memory map. `form` describes a row
// in the warning for a bad one.
void ReadRows(Conversion& conversion, absl::string_view form, FigureParser parse_figures,
              GoLeaves go_leaves = GoLeaves::kKeep);

}  // namespace profconv::legacy

#endif  // PROFCONV_CONVERTERS_LEGACY_READERS_ROWS_H_
