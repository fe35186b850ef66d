#ifndef PROFCONV_PROFILE_FILTER_H_
#define PROFCONV_PROFILE_FILTER_H_

// Keeping, dropping and relabelling parts of a profile. docs/reference/pipeline.md has the syntax.

#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "base/diagnostics.h"
#include "profile/filter/reasons.h"
#include "profile/profile.h"

namespace profconv {

// The steps, in the order in which they apply. Those named after a flag of pprof's mean what it
// does. Each item of a list is a step of its own, and an empty expression does nothing.
struct FilterOptions {
  // RE2 expressions, for any part of a frame's function name, source file or binary.
  std::vector<std::string> focus;       // Keeps the samples that have such a frame.
  std::vector<std::string> ignore;      // Drops them.
  std::vector<std::string> hide;        // Takes such frames out of the stacks.
  std::vector<std::string> show;        // Takes all others out.
  std::vector<std::string> show_from;   // Makes the outermost such frame the root.
  std::vector<std::string> prune_from;  // Makes the innermost function of such a name the leaf.

  // "KEY=EXPRESSION" or "KEY=LOW:HIGH", for samples' labels.
  std::vector<std::string> tag_focus;
  std::vector<std::string> tag_ignore;

  // Labels to keep and to drop: by RE2 expressions for their keys, and by exact keys.
  std::vector<std::string> tag_show;
  std::vector<std::string> tag_hide;
  std::vector<std::string> drop_labels;

  // Keys and values for all samples. Each replaces the values that its key had.
  std::vector<std::pair<std::string, std::string>> labels;

  struct SampleType {
    std::string name;      // Or its index.
    std::string new_name;  // If empty, the name stays.
  };
  std::vector<SampleType> sample_types;  // The types to keep, in this order. If empty, all.

  // Before any other step, keeps the events in this span, which becomes the profile's start and
  // duration. Without a timeline, it fails with kNoTimes.
  TimeSpan time;

  // Before the steps that look at frames: takes out of functions' names what varies between runs
  // and builds, and then replaces each match of an expression by a text, in which \1 is a group.
  bool tidy_names = false;
  std::vector<std::pair<std::string, std::string>> rename;

  // After those steps: takes the frames of the kernel, runtimes, and system and standard libraries
  // out of each stack that has any other.
  bool own_code = false;

  // Last: takes out comments, the host and the folders of paths, and numbers the values of labels
  // that may be private.
  bool anonymize = false;

  bool has_steps() const;

  // Whether the steps want a profile that was read with its timeline.
  bool needs_times() const;
};

// Finds the faults that do not depend on a profile, such as an expression that does not compile.
absl::Status CheckFilterOptions(const FilterOptions& options);

// Afterwards equal samples are combined, and those that are all zero and what only dropped samples
// used are gone. A set of labels that the queries keep and no sample has any more stays, on a
// sample without stack or values, so that an idle node still counts in a mean. The timeline is
// filtered too, as if its times were the label `timestamp_ns`. On an error, nothing has changed.
//
// A step that keeps what matches, and finds nothing, is a warning. One that drops is a note.
absl::Status FilterProfile(Profile& profile, Diagnostics& diagnostics,
                           const FilterOptions& options);

}  // namespace profconv

#endif  // PROFCONV_PROFILE_FILTER_H_
