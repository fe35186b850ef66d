#ifndef PROFCONV_CONVERTERS_JFR_JFR_H_
#define PROFCONV_CONVERTERS_JFR_JFR_H_

#include "absl/status/statusor.h"
#include "base/diagnostics.h"
#include "base/input.h"
#include "converters/reader.h"
#include "profile/profile.h"

namespace profconv {

Confidence ProbeJfr(const Preview& input);

// Converts a recording of the JDK's Flight Recorder, of async-profiler or of Datadog's profiler.
// docs/formats/jfr.md lists the sample types and labels.
//
// A chunk that is cut short or damaged is left out with a warning. It is an error if none is whole,
// or if no event has a sample type.
absl::StatusOr<Profile> ConvertJfr(Input& input, Diagnostics& diagnostics,
                                   const ReadOptions& options = {});

}  // namespace profconv

#endif  // PROFCONV_CONVERTERS_JFR_JFR_H_
