#ifndef PROFCONV_EXPORT_OTLP_OTLP_H_
#define PROFCONV_EXPORT_OTLP_OTLP_H_

#include "absl/status/status.h"
#include "base/diagnostics.h"
#include "base/sink.h"
#include "export/writer.h"
#include "profile/profile.h"

namespace profconv {

// An OpenTelemetry ProfilesData of release 1.11, with a Profile for the chosen sample type or else
// for each. Labels become attributes, of which a sample has one for each key. A title becomes
// `service.name`.
absl::Status WriteOtlp(const Profile& profile, Sink& sink, Diagnostics& diagnostics,
                       const ExportOptions& options = {});
absl::Status WriteOtlpJson(const Profile& profile, Sink& sink, Diagnostics& diagnostics,
                           const ExportOptions& options = {});

}  // namespace profconv

#endif  // PROFCONV_EXPORT_OTLP_OTLP_H_
