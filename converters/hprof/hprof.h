#ifndef PROFCONV_CONVERTERS_HPROF_HPROF_H_
#define PROFCONV_CONVERTERS_HPROF_HPROF_H_

#include "absl/status/statusor.h"
#include "base/diagnostics.h"
#include "base/input.h"
#include "converters/reader.h"
#include "profile/profile.h"

namespace profconv {

// The text that the HPROF agent of JDK 8 and older writes. Of several tables of one kind, each
// covers the run so far, and the last whole one is read.
//
// The probe also claims a binary heap dump, so that the reader can refuse it as what it is.
Confidence ProbeHprof(const Preview& input);
absl::StatusOr<Profile> ConvertHprof(Input& input, Diagnostics& diagnostics,
                                     const ReadOptions& options = {});

}  // namespace profconv

#endif  // PROFCONV_CONVERTERS_HPROF_HPROF_H_
