#ifndef PROFCONV_CONVERTERS_FIREFOX_FIREFOX_H_
#define PROFCONV_CONVERTERS_FIREFOX_FIREFOX_H_

#include "absl/status/statusor.h"
#include "base/diagnostics.h"
#include "converters/reader.h"
#include "profile/profile.h"

namespace profconv {

// The Firefox Profiler's JSON: processed, as samply and the site save it, or Gecko, as Firefox
// does.
Confidence ProbeFirefox(const Preview& input);

// The sample types are `samples` (or `time` or `space`, as the weights are), `cpu` or `cycles`, and
// `alloc_space`, as present. Samples without a stack are left out. Frames that are only addresses
// are left for Symbolize.
absl::StatusOr<Profile> ConvertFirefox(Input& input, Diagnostics& diagnostics,
                                       const ReadOptions& options = {});

}  // namespace profconv

#endif  // PROFCONV_CONVERTERS_FIREFOX_FIREFOX_H_
