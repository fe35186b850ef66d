#ifndef PROFCONV_CONVERTERS_OTLP_OTLP_H_
#define PROFCONV_CONVERTERS_OTLP_OTLP_H_

#include "absl/status/statusor.h"
#include "base/diagnostics.h"
#include "converters/reader.h"
#include "profile/profile.h"

namespace profconv {

// OpenTelemetry's profiles, of release 1.8 and later: one or more ProfilesData, binary or JSON.
Confidence ProbeOtlp(const Preview& input);

// The sample types are named as in the file. Attributes of resources and samples become labels.
absl::StatusOr<Profile> ConvertOtlp(Input& input, Diagnostics& diagnostics,
                                    const ReadOptions& options = {});

}  // namespace profconv

#endif  // PROFCONV_CONVERTERS_OTLP_OTLP_H_
