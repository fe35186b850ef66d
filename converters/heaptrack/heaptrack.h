#ifndef PROFCONV_CONVERTERS_HEAPTRACK_HEAPTRACK_H_
#define PROFCONV_CONVERTERS_HEAPTRACK_HEAPTRACK_H_

#include "absl/status/statusor.h"
#include "base/diagnostics.h"
#include "base/input.h"
#include "converters/reader.h"
#include "profile/profile.h"

namespace profconv {

Confidence ProbeHeaptrack(const Preview& input);

// Converts a heaptrack recording to the sample types peak_space, alloc_objects, alloc_space,
// temporary_objects and inuse_space. No leak is suppressed. A recording that is cut short gives its
// whole lines, with a warning.
absl::StatusOr<Profile> ConvertHeaptrack(Input& input, Diagnostics& diagnostics,
                                         const ReadOptions& options = {});

}  // namespace profconv

#endif  // PROFCONV_CONVERTERS_HEAPTRACK_HEAPTRACK_H_
