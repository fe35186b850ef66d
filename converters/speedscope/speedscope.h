#ifndef PROFCONV_CONVERTERS_SPEEDSCOPE_SPEEDSCOPE_H_
#define PROFCONV_CONVERTERS_SPEEDSCOPE_SPEEDSCOPE_H_

// speedscope's JSON, as py-spy, rbspy, pyinstrument, Austin and dotnet-trace write it.

#include "absl/status/statusor.h"
#include "base/diagnostics.h"
#include "base/input.h"
#include "converters/reader.h"
#include "profile/profile.h"

namespace profconv {

Confidence ProbeSpeedscope(const Preview& input);

// The sample types are `time`, `space` and `samples`, as the file's profiles have such units. Empty
// stacks are left out.
absl::StatusOr<Profile> ConvertSpeedscope(Input& input, Diagnostics& diagnostics,
                                          const ReadOptions& options = {});

}  // namespace profconv

#endif  // PROFCONV_CONVERTERS_SPEEDSCOPE_SPEEDSCOPE_H_
