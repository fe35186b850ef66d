#ifndef PROFCONV_PROFILE_ORIGIN_H_
#define PROFCONV_PROFILE_ORIGIN_H_

// The one place that converts between Profile::origin and the comments "host: NAME" and
// "kernel: RELEASE", as which profile.proto stores it and people read it.

#include "absl/strings/string_view.h"
#include "profile/profile.h"

namespace profconv {

// These add to the origin and to the comments. An empty value, or a known one, changes nothing.
void AddHost(Profile& profile, absl::string_view host);
void AddKernelRelease(Profile& profile, absl::string_view release);

// Sets the origin's hosts and releases to those of the comments, after decoding or merging.
void RestoreOrigin(Profile& profile);

}  // namespace profconv

#endif  // PROFCONV_PROFILE_ORIGIN_H_
