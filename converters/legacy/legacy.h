#ifndef PROFCONV_CONVERTERS_LEGACY_LEGACY_H_
#define PROFCONV_CONVERTERS_LEGACY_LEGACY_H_

#include "absl/status/statusor.h"
#include "base/diagnostics.h"
#include "base/input.h"
#include "converters/count_type.h"
#include "profile/profile.h"
#include "symbolize/demangle_style.h"

namespace profconv {

struct LegacyOptions {
  // Keeps the threads of a jemalloc or threadz profile apart, as `thread` and `thread_name`.
  bool thread_labels = false;

  // Multiplies the rows of "--- mutex:" by the sampling period. Go has done that since 1.20.
  // Without this they are multiplied only if the period does not divide some count.
  bool scale_mutex = false;

  // Takes the frames of Go's allocator out of its heap profile, as Go's own profile.proto does. The
  // text does not name them, so `drop_frames` cannot hide them. Turn it off where a binary or a
  // server will name them.
  bool drop_go_allocator = true;

  // How much to keep of the C++ names that a file holds in demangled form.
  DemangleStyle demangle = DemangleStyle::kShort;

  // What a raw dump of a local file counts. Every other profile says that itself.
  CountType type;
};

// Converts a profile in any of the formats that came before profile.proto, which it tells apart by
// content: docs/formats/legacy.md lists them. The result has run-time addresses, the file's memory
// map and the names that the file holds; give it to Symbolize for the rest.
//
// Profiles that were joined in one file are summed.
//
// A bad row is a warning, and so is a file that is cut short: each gives all that is whole.
absl::StatusOr<Profile> ConvertLegacy(Input& input, Diagnostics& diagnostics,
                                      const LegacyOptions& options = {});

}  // namespace profconv

#endif  // PROFCONV_CONVERTERS_LEGACY_LEGACY_H_
