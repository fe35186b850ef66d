#ifndef PROFCONV_EXPORT_SPEEDSCOPE_SPEEDSCOPE_H_
#define PROFCONV_EXPORT_SPEEDSCOPE_SPEEDSCOPE_H_

#include "absl/status/status.h"
#include "base/diagnostics.h"
#include "base/sink.h"
#include "export/writer.h"
#include "profile/profile.h"

namespace profconv {

// speedscope's JSON, of one sample type: a profile for each thread, in time order where there are
// times, that opens on the busiest. It cannot hold negative values, which a note counts.
absl::Status WriteSpeedscope(const Profile& profile, Sink& sink, Diagnostics& diagnostics,
                             const ExportOptions& options = {});

}  // namespace profconv

#endif  // PROFCONV_EXPORT_SPEEDSCOPE_SPEEDSCOPE_H_
