#ifndef PROFCONV_REPORT_FLAME_FLAME_H_
#define PROFCONV_REPORT_FLAME_FLAME_H_

#include <functional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "base/diagnostics.h"
#include "base/reason.h"
#include "base/sink.h"
#include "profile/profile.h"

namespace profconv {

// The profile is more than a flame graph can hold. A part of it may do.
inline constexpr Reason kGraphTooLarge = {"graph-too-large"};

struct FlameOptions {
  // The type that the page opens with, by name or number; if empty, the profile's default. The
  // page has the others too.
  std::string sample_type;

  std::string title;  // If empty, the main program's name.

  // If set, the page holds the source of its functions. Gives the lines of a file, which the
  // profile's strings name, as it was compiled into a mapping (or kNoMapping), or else none.
  // A profile's paths are untrusted: give only files that the page's readers may see.
  std::function<std::vector<std::string>(StringId file, MappingId mapping)> read_source;
};

// Writes an interactive flame graph, as one HTML page that needs no other file and no network. It
// has a time strip if the profile has a timeline and is not a difference.
//
// Fails before the first byte if there is no such sample type, or with kGraphTooLarge if the
// profile is more than a browser can hold.
absl::Status WriteFlameGraph(const Profile& profile, Sink& sink, Diagnostics& diagnostics,
                             const FlameOptions& options = {});

// The same page, in memory.
absl::StatusOr<std::string> FlameGraph(const Profile& profile, Diagnostics& diagnostics,
                                       const FlameOptions& options = {});

}  // namespace profconv

#endif  // PROFCONV_REPORT_FLAME_FLAME_H_
