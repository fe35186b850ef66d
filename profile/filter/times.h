#ifndef PROFCONV_PROFILE_FILTER_TIMES_H_
#define PROFCONV_PROFILE_FILTER_TIMES_H_

// Cutting a profile by time, and the moment that its relative times count from.

#include <cstdint>

#include "absl/status/status.h"
#include "base/diagnostics.h"
#include "profile/profile.h"

namespace profconv {

// Fails with kNoTimes if the profile has values and no timeline.
absl::Status CheckHasTimes(const Profile& profile);

// The time of the first sample, even if a filter has dropped that one since: "2 s in" is the same
// moment whichever frames are looked at. The timeline must have events.
int64_t FirstSampleTime(const Profile& profile);

// Makes FirstSampleTime give `time`, by a comment that pprof does not show if it takes one. A
// profile without a timeline gets none.
void SetFirstSampleTime(int64_t time, Profile& profile);

// Leaves the values of the events in `span`, which gives the profile its start and duration. The
// timeline must have events.
void CutToSpan(const TimeSpan& span, Profile& profile, Diagnostics& diagnostics);

}  // namespace profconv

#endif  // PROFCONV_PROFILE_FILTER_TIMES_H_
