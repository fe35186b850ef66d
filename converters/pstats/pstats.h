#ifndef PROFCONV_CONVERTERS_PSTATS_PSTATS_H_
#define PROFCONV_CONVERTERS_PSTATS_PSTATS_H_

#include "absl/status/statusor.h"
#include "base/diagnostics.h"
#include "base/input.h"
#include "converters/reader.h"
#include "profile/profile.h"

namespace profconv {

Confidence ProbePstats(const Preview& input);

// Converts the statistics of Python's cProfile or profile to the sample types time and calls. Each
// function's own cost is exact. The file has no stacks, so they are estimated, and a note says so.
absl::StatusOr<Profile> ConvertPstats(Input& input, Diagnostics& diagnostics,
                                      const ReadOptions& options = {});

}  // namespace profconv

#endif  // PROFCONV_CONVERTERS_PSTATS_PSTATS_H_
