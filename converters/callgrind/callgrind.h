#ifndef PROFCONV_CONVERTERS_CALLGRIND_CALLGRIND_H_
#define PROFCONV_CONVERTERS_CALLGRIND_CALLGRIND_H_

#include "absl/status/statusor.h"
#include "base/diagnostics.h"
#include "base/input.h"
#include "converters/reader.h"
#include "profile/profile.h"

namespace profconv {

Confidence ProbeCallgrind(const Preview& input);

// Converts the text of Callgrind, Cachegrind, Xdebug and their imitators, with a sample type for
// each event. Each line's own cost is exact. Only Xdebug's files hold true stacks; the others' are
// estimated from the calls, and a note says so.
absl::StatusOr<Profile> ConvertCallgrind(Input& input, Diagnostics& diagnostics,
                                         const ReadOptions& options = {});

}  // namespace profconv

#endif  // PROFCONV_CONVERTERS_CALLGRIND_CALLGRIND_H_
