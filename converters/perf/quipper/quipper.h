#ifndef PROFCONV_CONVERTERS_PERF_QUIPPER_QUIPPER_H_
#define PROFCONV_CONVERTERS_PERF_QUIPPER_QUIPPER_H_

#include "absl/status/statusor.h"
#include "converters/perf/perf.h"
#include "converters/reader.h"

namespace profconv {

// Google's PerfDataProto: a perf recording as a protobuf message, which their quipper writes.
Confidence ProbeQuipper(const Preview& input);

// Gives what ConvertPerf gives for the recording that the message was made of.
absl::StatusOr<Profile> ConvertQuipper(Input& input, BinaryStore& binaries,
                                       Diagnostics& diagnostics, const PerfOptions& options = {});

}  // namespace profconv

#endif  // PROFCONV_CONVERTERS_PERF_QUIPPER_QUIPPER_H_
