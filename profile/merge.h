#ifndef PROFCONV_PROFILE_MERGE_H_
#define PROFCONV_PROFILE_MERGE_H_

// Sums and differences of profiles. docs/reference/pipeline.md has the rules for each field.

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/diagnostics.h"
#include "base/reason.h"
#include "profile/profile.h"

namespace profconv {

// Two profiles have a sample type of one name in units that do not convert, or the two sides of a
// difference have no type in common.
inline constexpr Reason kTypesDiffer = {"types-differ"};

// A running sum, whose memory grows only with the result. Merging is associative: sums of sums give
// what one sum of the same profiles in the same order gives.
//
// Sample types match by name, or else by meaning, as "cycles:P_event" and "cycles_event" do, and
// take the finest unit among the inputs. A file that was loaded at several addresses becomes one
// mapping, at the first of them. An input's `drop_frames` cuts only its own stacks. Timelines are
// joined, each on its own clock. Sums saturate.
class Merger {
 public:
  // With a `source_label`, each sample gets that label, with the name of its profile as the value.
  explicit Merger(absl::string_view source_label = "");
  ~Merger();

  // Fails, and changes nothing, if a sample type's unit does not convert to the one it has so far,
  // or if the profile has none of the types of those on the other side of a difference.
  absl::Status Add(Profile profile, absl::string_view name);

  // Adds the negative of `profile`, labelled as pprof's -diff_base does. Fails as Add does.
  absl::Status Subtract(Profile profile, absl::string_view name);

  // Samples whose values are all zero are left out, but for their labels, as in FilterProfile.
  // Warns of the types that some input lacked, or whose sums saturated.
  Profile Finish(Diagnostics& diagnostics) &&;

 private:
  class Sum;
  std::unique_ptr<Sum> sum_;
};

// Scales the samples of a difference that were not subtracted, so that each type's net total is
// zero. A type that is zero on either side stays as it is.
void NormalizeDifference(Profile& profile);

struct MergeOptions {
  std::vector<std::string> base_paths;  // Profiles to subtract.
  bool normalize = false;               // See NormalizeDifference.
  std::string source_label;             // See Merger. A profile's name is its path.
  int threads = 0;                      // 0 is one for each core. The result does not depend on it.

  // Reads one file, in place of ReadProfile. It is called from several threads at once, each with
  // a Diagnostics of its own, whose messages are passed on in the order of the files.
  std::function<absl::StatusOr<Profile>(const std::string& path, Diagnostics&)> load;
};

// Merges files, of which one may be "-" for standard input. They are decoded in parallel, about two
// for each thread at a time. The error is that of the first file that has one.
absl::StatusOr<Profile> MergeFiles(const std::vector<std::string>& paths, Diagnostics& diagnostics,
                                   const MergeOptions& options = {});

}  // namespace profconv

#endif  // PROFCONV_PROFILE_MERGE_H_
