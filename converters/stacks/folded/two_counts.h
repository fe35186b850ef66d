#ifndef PROFCONV_CONVERTERS_STACKS_FOLDED_TWO_COUNTS_H_
#define PROFCONV_CONVERTERS_STACKS_FOLDED_TWO_COUNTS_H_

#include "absl/status/statusor.h"
#include "base/diagnostics.h"
#include "base/input.h"

namespace profconv::stacks {

// Whether folded stacks are a difference. "main;worker 1 40" may be one, or 40 samples of
// "worker 1": where the text does not show which, that is an error. Consumes nothing.
absl::StatusOr<bool> HasTwoCounts(Input& input, Diagnostics& diagnostics);

}  // namespace profconv::stacks

#endif  // PROFCONV_CONVERTERS_STACKS_FOLDED_TWO_COUNTS_H_
