#ifndef PROFCONV_CONVERTERS_STACKS_STACKS_H_
#define PROFCONV_CONVERTERS_STACKS_STACKS_H_

#include "absl/status/statusor.h"
#include "base/diagnostics.h"
#include "base/input.h"
#include "converters/stacks/options.h"
#include "profile/profile.h"

namespace profconv {

// Converts folded stacks ("main;parse 12") or what `perf script` prints, whichever the input is,
// and refuses any other text. Names are kept as they are written. Lines that cannot be read are
// left out, with a warning.
absl::StatusOr<Profile> ConvertStacks(Input& input, Diagnostics& diagnostics,
                                      const StacksOptions& options = {});

}  // namespace profconv

#endif  // PROFCONV_CONVERTERS_STACKS_STACKS_H_
