#ifndef PROFCONV_REPORT_STACKS_H_
#define PROFCONV_REPORT_STACKS_H_

// What all reports see of a profile. ChooseSampleType is in profile/sample_types.h.
//
// Two frames are of the same function if they have the same `name`, whatever their files, binaries
// and addresses, and whether or not they are inlined. A function's own cost is that of the stacks
// that end in it, and its total that of the stacks that hold it, each once. Every report counts so,
// and thus their numbers agree.
//
// Compare and hash ids, never their text: any number of frames may share one very long string.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "base/containers/hash_index.h"
#include "base/diagnostics.h"
#include "profile/filter/pruner.h"
#include "profile/profile.h"

namespace profconv {

using FrameId = uint32_t;

inline constexpr LocationId kNoLocation = UINT32_MAX;  // Of the frame "[no stack]".

// One line of one location, or a location that has none.
struct StackFrame {
  // In StackTable::names(), and never empty. Without a symbol it is the binary's: "[libc.so.6]".
  StringId name = 0;
  absl::string_view file;  // The source file, if known.
  int64_t line = 0;
  MappingId mapping = kNoMapping;
  bool has_symbol = false;
  bool is_inlined = false;            // Into the frame before it.
  StringId file_id = 0;               // `file`, in the profile's strings.
  StringId binary = 0;                // BinaryName(mapping), in StackTable::binaries().
  LocationId location = kNoLocation;  // The first that has this frame.
  int64_t start_line = 0;             // Of the function, if known.
};

// The samples' stacks as frames, cut where the profile's `drop_frames` asks.
class StackTable {
 public:
  // A large profile has many times as many addresses as lines. Unless a report asks for addresses,
  // the locations of one mapping that have the same lines share their frames.
  enum class Detail { kLines, kAddresses };

  // The profile must outlive this object.
  StackTable(const Profile& profile, Diagnostics& diagnostics, Detail detail = Detail::kLines);

  // Sets `frames` to a sample's stack, root first. A sample without one gets the single frame
  // "[no stack]", so that every report adds up to the total.
  void Expand(size_t sample, std::vector<FrameId>& frames) const;

  // The same in two steps, for a report that works once for each location: a sample's locations,
  // leaf first and perhaps none, and the frames of one, outermost first and never none.
  absl::Span<const LocationId> locations(size_t sample) const { return pruner_.stack(sample); }
  FrameId first_frame(LocationId location) const { return first_frame_[run_of_[location]]; }
  FrameId end_frame(LocationId location) const { return first_frame_[run_of_[location] + 1]; }
  FrameId no_stack_frame() const { return first_frame_.back(); }

  // Starts to load what a walk of this sample is likeliest to wait for: its innermost locations,
  // which few others have.
  void PrefetchStack(size_t sample) const;

  // By FrameId. Many frames share a name, and some may be in no stack.
  const std::vector<StackFrame>& frames() const { return frames_; }
  const StringTable& names() const { return names_; }
  const StringTable& binaries() const { return binaries_; }

  // Whether a sample belongs to the profile that was subtracted. Its values are negated.
  bool IsBase(size_t sample) const { return is_base_set_[profile_.samples.label_set_of(sample)]; }
  bool is_difference() const { return is_difference_; }

  struct Totals {
    int64_t net = 0;   // The sum of all values.
    int64_t base = 0;  // The size of the subtracted profile: positive, or 0 if there is none.
    // What pprof takes percentages of: `base`, or else the sum of the values' magnitudes.
    int64_t whole = 0;

    void Add(int64_t value, bool is_base);
  };
  Totals Total(size_t sample_type) const;

 private:
  uint32_t FindRun(LocationId location, HashIndex& runs) const;
  void AddFrames(StackFrame frame, std::vector<StringId>& name_of_string);

  const Profile& profile_;
  Pruner pruner_;
  StringTable names_;
  StringTable binaries_;
  std::vector<StackFrame> frames_;
  std::vector<uint32_t> run_of_;      // For each location, which run of frames is its own.
  std::vector<FrameId> first_frame_;  // Of each run, and then the frame "[no stack]".
  std::vector<bool> is_base_set_;
  bool is_difference_ = false;
};

// The last part of a mapping's path: "libc.so.6", "[kernel.kallsyms]", or else "[unknown]".
absl::string_view BinaryName(const Profile& profile, MappingId mapping);

// What code without a symbol is called, in a binary of that name: "[libc.so.6]".
std::string NameWithoutSymbol(absl::string_view binary);

}  // namespace profconv

#endif  // PROFCONV_REPORT_STACKS_H_
