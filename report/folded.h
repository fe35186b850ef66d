#ifndef PROFCONV_REPORT_FOLDED_H_
#define PROFCONV_REPORT_FOLDED_H_

#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "base/diagnostics.h"
#include "base/sink.h"
#include "profile/profile.h"

namespace profconv {

struct FoldedOptions {
  std::string sample_type;  // A name or an index. If empty, the profile's default.
};

// A line such as "main;parse;lex 30" for each distinct stack of names whose values do not sum to
// zero, sorted by its bytes. In a name, ";" becomes ":" and a control character becomes \xNN. A
// line that would read as a comment gets a blank in front.
//
// Fails if the profile lacks the sample type. That, and any message, comes before the first byte.
absl::Status WriteFoldedStacks(const Profile& profile, Sink& sink, Diagnostics& diagnostics,
                               const FoldedOptions& options = {});

// The same as a string.
absl::StatusOr<std::string> FoldStacks(const Profile& profile, Diagnostics& diagnostics,
                                       const FoldedOptions& options = {});

}  // namespace profconv

#endif  // PROFCONV_REPORT_FOLDED_H_
