#ifndef PROFCONV_CONVERTERS_STACKS_DIALECT_H_
#define PROFCONV_CONVERTERS_STACKS_DIALECT_H_

// Folded stacks and perf script's text have no magic number, and a name can make any one line look
// like the other's, or like a log's. So their lines vote.

#include "absl/status/statusor.h"
#include "base/input.h"
#include "converters/reader.h"

namespace profconv::stacks {

// At least one of the two is kNo.
struct Dialect {
  Confidence folded = Confidence::kNo;
  Confidence script = Confidence::kNo;
};

Dialect DialectOf(const Preview& input);

// Looks as far as a probe is shown, and consumes nothing.
absl::StatusOr<Dialect> DialectOf(Input& input);

}  // namespace profconv::stacks

#endif  // PROFCONV_CONVERTERS_STACKS_DIALECT_H_
