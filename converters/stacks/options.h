#ifndef PROFCONV_CONVERTERS_STACKS_OPTIONS_H_
#define PROFCONV_CONVERTERS_STACKS_OPTIONS_H_

#include <optional>
#include <vector>

#include "absl/strings/string_view.h"
#include "converters/count_type.h"

namespace profconv {

// What samples of `perf script` can be told apart by, where the text has the field. The text has
// only a thread's name, which both kComm and kThreadComm give. kTimestampNs fills the timeline.
enum class StacksLabel { kComm, kPid, kTid, kCpu, kTimestampNs, kThreadComm };

// A label's key in the profile, such as "timestamp_ns", and the reverse.
absl::string_view StacksLabelKey(StacksLabel label);
std::optional<StacksLabel> StacksLabelFromKey(absl::string_view key);

// How many counts a line of folded stacks has. Two are those before and after a change.
enum class FoldedCounts { kGuess, kOne, kTwo };

struct StacksOptions {
  std::vector<StacksLabel> labels = {StacksLabel::kComm};  // Folded stacks get none.
  FoldedCounts counts = FoldedCounts::kGuess;
  CountType type;         // Of folded stacks.
  bool timeline = false;  // Fill the profile's timeline, if the text has times.

  // The `command` comment has perf's options and the program's name. Its arguments may be secret.
  bool keep_arguments = false;
};

}  // namespace profconv

#endif  // PROFCONV_CONVERTERS_STACKS_OPTIONS_H_
