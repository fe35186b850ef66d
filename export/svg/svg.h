#ifndef PROFCONV_EXPORT_SVG_SVG_H_
#define PROFCONV_EXPORT_SVG_SVG_H_

#include "absl/status/status.h"
#include "base/diagnostics.h"
#include "base/sink.h"
#include "export/writer.h"
#include "profile/profile.h"

namespace profconv {

// A still flame graph of one sample type, with no script and no reference to another file. A
// difference is coloured by change. Fails if there is no such type, or with kGraphTooLarge.
absl::Status WriteSvg(const Profile& profile, Sink& sink, Diagnostics& diagnostics,
                      const ExportOptions& options = {});

}  // namespace profconv

#endif  // PROFCONV_EXPORT_SVG_SVG_H_
