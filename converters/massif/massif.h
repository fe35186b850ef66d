#ifndef PROFCONV_CONVERTERS_MASSIF_MASSIF_H_
#define PROFCONV_CONVERTERS_MASSIF_MASSIF_H_

#include "absl/status/statusor.h"
#include "base/diagnostics.h"
#include "base/input.h"
#include "converters/reader.h"
#include "profile/profile.h"

namespace profconv {

Confidence ProbeMassif(const Preview& input);

// Converts one snapshot of Valgrind's Massif to the sample type inuse_space: that of the options,
// else the peak, else the largest that has stacks. A snapshot that is cut short is left out with a
// warning.
absl::StatusOr<Profile> ConvertMassif(Input& input, Diagnostics& diagnostics,
                                      const ReadOptions& options = {});

}  // namespace profconv

#endif  // PROFCONV_CONVERTERS_MASSIF_MASSIF_H_
