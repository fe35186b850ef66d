#ifndef PROFCONV_CONVERTERS_STACKS_PERF_SCRIPT_SCRIPT_H_
#define PROFCONV_CONVERTERS_STACKS_PERF_SCRIPT_SCRIPT_H_

#include "absl/status/statusor.h"
#include "base/diagnostics.h"
#include "base/input.h"
#include "converters/stacks/options.h"
#include "profile/profile.h"

namespace profconv::stacks {

// Converts what `perf script` prints.
absl::StatusOr<Profile> ReadScript(Input& input, Diagnostics& diagnostics,
                                   const StacksOptions& options);

}  // namespace profconv::stacks

#endif  // PROFCONV_CONVERTERS_STACKS_PERF_SCRIPT_SCRIPT_H_
