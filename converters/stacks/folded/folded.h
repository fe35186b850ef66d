#ifndef PROFCONV_CONVERTERS_STACKS_FOLDED_FOLDED_H_
#define PROFCONV_CONVERTERS_STACKS_FOLDED_FOLDED_H_

// Folded stacks, as FlameGraph defines them: a line has frames from the root, with ";" between
// them, then a blank and a count. A difference has two counts: before and after.

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/diagnostics.h"
#include "base/input.h"
#include "converters/stacks/stacks.h"
#include "profile/profile.h"

namespace profconv::stacks {

struct FoldedLine {
  absl::string_view stack;  // All that is before the count.
  int64_t count = 0;
  double fraction = 0;  // What the count has after its point.
};

std::optional<FoldedLine> ParseFoldedLine(absl::string_view line);

// `start` is what the input starts with, up to the end of a line.
absl::StatusOr<Profile> ConvertFolded(Input& input, absl::string_view start,
                                      Diagnostics& diagnostics, const StacksOptions& options);

}  // namespace profconv::stacks

#endif  // PROFCONV_CONVERTERS_STACKS_FOLDED_FOLDED_H_
