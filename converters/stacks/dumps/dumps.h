#ifndef PROFCONV_CONVERTERS_STACKS_DUMPS_DUMPS_H_
#define PROFCONV_CONVERTERS_STACKS_DUMPS_DUMPS_H_

#include "absl/status/statusor.h"
#include "base/diagnostics.h"
#include "base/input.h"
#include "converters/reader.h"
#include "profile/profile.h"

namespace profconv {

// Stacks as bpftrace, bcc, DTrace, jstack, gdb, eu-stack and Go's runtime print them, perhaps
// within a log. A thread that has frames is one sample; a tracer's stack has the count that it
// printed. A stack that is cut short or damaged is left out, with a warning.
Confidence ProbeDumps(const Preview& input);
absl::StatusOr<Profile> ConvertDumps(Input& input, Diagnostics& diagnostics,
                                     const ReadOptions& options = {});

}  // namespace profconv

#endif  // PROFCONV_CONVERTERS_STACKS_DUMPS_DUMPS_H_
