#ifndef PROFCONV_PROFILE_PROTO_TIME_LABELS_H_
#define PROFCONV_PROFILE_PROTO_TIME_LABELS_H_

// profile.proto has no timeline. Each event is a sample there, with its time as a label.

#include <cstddef>
#include <vector>

#include "absl/strings/string_view.h"
#include "profile/profile.h"
#include "profile/value_table.h"

namespace profconv {

inline constexpr absl::string_view kTimeUnit = "nanoseconds";

// Moves the times from the labels to the timeline, and sums the samples that are then equal. A
// profile without such labels stays as it is.
void LiftTimeLabels(Profile& profile);

// What a profile has beyond its timeline's events.
struct Untimed {
  std::vector<size_t> samples;  // Those that have something, or no event.
  ValueTable values;            // A row for each sample of the profile.
};

Untimed UntimedPart(const Profile& profile);

}  // namespace profconv

#endif  // PROFCONV_PROFILE_PROTO_TIME_LABELS_H_
