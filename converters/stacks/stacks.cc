#include "converters/stacks/stacks.h"

#include "base/status.h"
#include "converters/reader.h"
#include "converters/stacks/dialect.h"
#include "converters/stacks/readers.h"

namespace profconv {

absl::StatusOr<Profile> ConvertStacks(Input& input, Diagnostics& diagnostics,
                                      const StacksOptions& options) {
  ASSIGN_OR_RETURN(const stacks::Dialect dialect, stacks::DialectOf(input));
  if (dialect.folded != Confidence::kNo) return ConvertFolded(input, diagnostics, options);
  if (dialect.script != Confidence::kNo) return ConvertPerfScript(input, diagnostics, options);
  return NotThisFormat(input, "folded stacks or perf script text");
}

}  // namespace profconv
