#ifndef PROFCONV_EXPORT_CALLGRIND_CALLGRIND_H_
#define PROFCONV_EXPORT_CALLGRIND_CALLGRIND_H_

#include "absl/status/status.h"
#include "base/diagnostics.h"
#include "base/sink.h"
#include "export/writer.h"
#include "profile/profile.h"

namespace profconv {

// The callgrind format, for KCachegrind: own costs by line, and the costs of calls, in which a
// sample counts once however often it recurs. Its events are the chosen sample type, or else all,
// the default first. It cannot hold negative costs, which a note counts.
absl::Status WriteCallgrind(const Profile& profile, Sink& sink, Diagnostics& diagnostics,
                            const ExportOptions& options = {});

}  // namespace profconv

#endif  // PROFCONV_EXPORT_CALLGRIND_CALLGRIND_H_
