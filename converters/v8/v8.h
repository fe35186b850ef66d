#ifndef PROFCONV_CONVERTERS_V8_V8_H_
#define PROFCONV_CONVERTERS_V8_V8_H_

// The profiles of V8, as Node, Deno, Bun and Chrome save them: CPU profiles, sampled heap profiles,
// and the CPU profiles inside a trace.

#include "absl/status/statusor.h"
#include "base/diagnostics.h"
#include "base/input.h"
#include "converters/reader.h"
#include "profile/profile.h"

namespace profconv {

Confidence ProbeV8(const Preview& input);

// The sample types are `cpu` and `samples`, or else `inuse_space`. Idle samples are left out.
absl::StatusOr<Profile> ConvertV8(Input& input, Diagnostics& diagnostics,
                                  const ReadOptions& options = {});

}  // namespace profconv

#endif  // PROFCONV_CONVERTERS_V8_V8_H_
