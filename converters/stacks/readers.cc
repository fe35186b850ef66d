#include "converters/stacks/readers.h"

#include "base/status.h"
#include "converters/stacks/dialect.h"
#include "converters/stacks/folded/folded.h"
#include "converters/stacks/perf_script/script.h"

namespace profconv {

Confidence ProbeFolded(const Preview& input) { return stacks::DialectOf(input).folded; }

Confidence ProbePerfScript(const Preview& input) { return stacks::DialectOf(input).script; }

absl::StatusOr<Profile> ConvertFolded(Input& input, Diagnostics& diagnostics,
                                      const StacksOptions& options) {
  ASSIGN_OR_RETURN(const stacks::Dialect dialect, stacks::DialectOf(input));
  if (dialect.folded == Confidence::kNo) {
    return NotThisFormat(input, "folded stacks", "too few lines are such as \"main;parse 12\"");
  }
  return stacks::ReadFolded(input, diagnostics, options);
}

absl::StatusOr<Profile> ConvertPerfScript(Input& input, Diagnostics& diagnostics,
                                          const StacksOptions& options) {
  ASSIGN_OR_RETURN(const stacks::Dialect dialect, stacks::DialectOf(input));
  if (dialect.script == Confidence::kNo) return NotThisFormat(input, "perf script text");
  return stacks::ReadScript(input, diagnostics, options);
}

}  // namespace profconv
