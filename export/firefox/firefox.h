#ifndef PROFCONV_EXPORT_FIREFOX_FIREFOX_H_
#define PROFCONV_EXPORT_FIREFOX_FIREFOX_H_

#include "absl/status/status.h"
#include "base/diagnostics.h"
#include "base/sink.h"
#include "export/writer.h"
#include "profile/profile.h"

namespace profconv {

// The Firefox Profiler's processed format, version 55, of one sample type: threads, times, lines,
// inlined frames, libraries, and categories for user, kernel and JIT code. Unless a type is chosen,
// a weight is a number of samples where the profile counts them. Samples without a time are spaced
// evenly.
absl::Status WriteFirefox(const Profile& profile, Sink& sink, Diagnostics& diagnostics,
                          const ExportOptions& options = {});

}  // namespace profconv

#endif  // PROFCONV_EXPORT_FIREFOX_FIREFOX_H_
