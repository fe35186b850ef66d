#ifndef PROFCONV_PROFILE_REBUILD_H_
#define PROFCONV_PROFILE_REBUILD_H_

// What merging and filtering share: making a profile that holds just what some samples need.
//
// A set of labels outlives its samples, as one idle sample that has no stack and no values. A node
// that a filter left empty must still count in the mean over all nodes, also after a pipe.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "profile/builder.h"
#include "profile/profile.h"

namespace profconv {

// Where the values of one sample type go, and what they are multiplied by.
struct TargetColumn {
  size_t index;
  int64_t factor;
};

// What changes as samples are copied. A member that is empty changes nothing.
struct SampleEdits {
  std::function<void(std::vector<Label>&)> labels;  // Called once for each set.
  std::function<void(Thread&)> thread;              // And for each thread of the timeline.
  std::vector<TargetColumn> columns;                // One for each of the source's types.
};

// Adds samples to a profile, along with the locations and functions that they are the first to use.
// The ids of strings and mappings are copied as they are, so they must already be the target's.
class SampleCopier {
 public:
  SampleCopier(const Profile& source, ProfileBuilder& target, SampleEdits edits = {});

  // Copies a sample, with this stack of the source's locations. If it has no values, it is idle.
  void Add(size_t sample, absl::Span<const LocationId> stack);

  // Copies only the labels of a sample.
  void AddIdle(size_t sample);

  // Adds the idle samples, and appends the events of the others to the target's timeline.
  void Finish();

  // Adds every sample as it is, and finishes.
  void CopyAll();

 private:
  LocationId CopyLocation(LocationId id);
  LabelSetId CopyLabels(LabelSetId id);
  TypedValue Convert(size_t type, int64_t value) const;
  void CopyIdleSamples();
  void CopyEvents();

  const Profile& source_;
  ProfileBuilder& target_;
  SampleEdits edits_;

  // The target's id for each of the source's.
  std::vector<FunctionId> functions_;
  std::vector<LocationId> locations_;
  std::vector<LabelSetId> label_sets_;
  std::vector<uint32_t> samples_;

  std::vector<bool> is_idle_set_;
  std::vector<LabelSetId> idle_sets_;  // The same, in the order in which they came.

  // Scratch, kept for its memory.
  std::vector<LocationId> stack_;
  std::vector<Line> lines_;
  std::vector<Label> labels_;
};

// Gives `key` this one value.
void SetLabel(StringId key, StringId value, std::vector<Label>& labels);

// Makes the profile refer to the same text in `table`, which gets the strings that it lacks. After
// this, the profile's own table is of no use.
void MoveStrings(Profile& profile, StringTable& table);

// Leaves only the strings that are in use, in an order that depends on nothing but their uses.
void DropUnusedStrings(Profile& profile);

// Moves the samples, timeline, locations and functions into a profile that has nothing else, for a
// SampleCopier to bring back.
Profile TakeSamples(Profile& profile);

// Drops the samples whose values have cancelled out, and what only they used.
void DropZeroSamples(Profile& profile);

// Whether a sample has a value that is not zero, and whether any has.
bool HasValues(const SampleTable& samples, size_t sample);
bool HasValues(const SampleTable& samples);

// One value of an event, or what a sample has beyond its events.
struct ValuePart {
  size_t sample;
  const Timeline::Event* event;  // Null for the part that has no time.
  size_t type;
  int64_t value;  // Never zero.
};

// Replaces each part's value by what `change` gives, so that samples and timeline still agree.
void ChangeValues(Profile& profile, absl::FunctionRef<int64_t(const ValuePart&)> change);

}  // namespace profconv

#endif  // PROFCONV_PROFILE_REBUILD_H_
