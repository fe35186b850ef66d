#ifndef PROFCONV_CONVERTERS_STACKS_READERS_H_
#define PROFCONV_CONVERTERS_STACKS_READERS_H_

// The two formats that ConvertStacks chooses between. Each reader refuses what its probe does.

#include "absl/status/statusor.h"
#include "base/diagnostics.h"
#include "base/input.h"
#include "converters/reader.h"
#include "converters/stacks/options.h"
#include "profile/profile.h"

namespace profconv {

Confidence ProbeFolded(const Preview& input);
absl::StatusOr<Profile> ConvertFolded(Input& input, Diagnostics& diagnostics,
                                      const StacksOptions& options = {});

Confidence ProbePerfScript(const Preview& input);
absl::StatusOr<Profile> ConvertPerfScript(Input& input, Diagnostics& diagnostics,
                                          const StacksOptions& options = {});

}  // namespace profconv

#endif  // PROFCONV_CONVERTERS_STACKS_READERS_H_
