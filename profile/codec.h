#ifndef PROFCONV_PROFILE_CODEC_H_
#define PROFCONV_PROFILE_CODEC_H_

// profile.proto as bytes. Both directions work a top-level field at a time, so there is no second
// copy of the profile in memory and no limit of 2 GiB.

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "base/input.h"
#include "base/sink.h"
#include "profile/profile.h"

namespace profconv {

// Reads a profile, gzipped or not, whoever wrote it. Items keep their order and get new ids, and
// bad UTF-8 is mended. An id or string that is missing, or a wrong number of values, is an error.
//
// Samples that have a `timestamp_ns` label become events of the timeline, and are written so again.
absl::StatusOr<Profile> ReadProfile(Input& input);

// The same for an input that may hold several, as `cat` joins them. Stops at `take`'s first error.
absl::Status ReadProfiles(Input& input, absl::FunctionRef<absl::Status(Profile)> take);

struct WriteOptions {
  bool gzip = true;
  int threads = 0;  // 0 is one for each core. The bytes do not depend on it.
};

absl::Status WriteProfile(const Profile& profile, Sink& sink, const WriteOptions& options = {});

}  // namespace profconv

#endif  // PROFCONV_PROFILE_CODEC_H_
