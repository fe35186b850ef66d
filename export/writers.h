#ifndef PROFCONV_EXPORT_WRITERS_H_
#define PROFCONV_EXPORT_WRITERS_H_

// The table of outputs.

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "base/diagnostics.h"
#include "base/sink.h"
#include "export/writer.h"
#include "profile/profile.h"

namespace profconv {

struct Writer {
  enum Trait {
    kShowsTimes = 1,  // Load the profile with its timeline.
    kIsBinary = 2,    // Not for a terminal.
    kIsGzipped = 4,   // By itself, whatever the file's name.
  };

  absl::string_view name;
  absl::string_view what;
  absl::string_view file_names;  // Shell patterns, separated by spaces.
  absl::Status (*write)(const Profile&, Sink&, Diagnostics&, const ExportOptions&);
  int traits = 0;

  bool Has(Trait trait) const { return (traits & trait) != 0; }
};

// The first is profile.proto.
absl::Span<const Writer> Writers();

// Null if there is none of that name.
const Writer* FindWriter(absl::string_view name);

// The one with the longest pattern that matches a file's name, less any ".gz". Else the first.
const Writer& WriterForPath(absl::string_view path);

// Calls the writer, through gzip if `gzip` is set and its format is not gzipped already.
absl::Status ExportProfile(const Profile& profile, const Writer& writer, Sink& sink,
                           Diagnostics& diagnostics, const ExportOptions& options = {},
                           bool gzip = false);

}  // namespace profconv

#endif  // PROFCONV_EXPORT_WRITERS_H_
