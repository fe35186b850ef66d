#ifndef PROFCONV_PROFILE_PROFILE_H_
#define PROFCONV_PROFILE_PROFILE_H_

// The model of a profile: everything in profile.proto, in flat arrays. Items refer to each other by
// index from 0. The library's functions expect, and keep, every index valid.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "profile/address.h"
#include "profile/run_table.h"
#include "profile/string_table.h"
#include "profile/timeline.h"
#include "profile/value_table.h"

namespace profconv {

using MappingId = uint32_t;
using FunctionId = uint32_t;
using LocationId = uint32_t;
using LabelSetId = uint32_t;

inline constexpr MappingId kNoMapping = UINT32_MAX;
inline constexpr LabelSetId kNoLabels = 0;

struct ValueType {
  StringId type = 0;
  StringId unit = 0;
};

// A part of a binary, of the kernel or of a JIT's code, as it was loaded.
struct Mapping {
  RuntimeAddress start;
  RuntimeAddress limit;  // Exclusive.
  FileOffset offset;     // Of `start`.
  StringId file = 0;
  StringId build_id = 0;  // Lower-case hex.
  bool has_functions = false;
  bool has_filenames = false;
  bool has_line_numbers = false;
  bool has_inline_frames = false;

  // What the profiler saw of the file, or 0. Symbolize weighs it where there is no build ID.
  // profile.proto does not store it.
  uint64_t inode = 0;
  uint64_t inode_generation = 0;

  bool Contains(RuntimeAddress address) const { return start <= address && address < limit; }
  FileOffset ToFileOffset(RuntimeAddress address) const { return offset + (address - start); }
};

struct Function {
  StringId name = 0;         // For people: demangled.
  StringId system_name = 0;  // As the binary or the input has it.
  StringId file = 0;
  int64_t start_line = 0;
};

// One frame. A line or column of 0 is unknown.
struct Line {
  FunctionId function = 0;
  int64_t line = 0;
  int64_t column = 0;
};

struct Location {
  MappingId mapping = kNoMapping;
  RuntimeAddress address;  // Inside the instruction: a return address has had one subtracted.
  bool is_folded = false;  // Several functions share this code.
};

// Has text or else a number.
struct Label {
  StringId key = 0;
  StringId str = 0;
  int64_t num = 0;
  StringId num_unit = 0;
};

class LocationTable {
 public:
  size_t size() const { return locations_.size(); }
  const Location& operator[](LocationId id) const { return locations_[id]; }
  Location& operator[](LocationId id) { return locations_[id]; }

  // Innermost first: all but the last are inlined. Empty where the address has no name.
  absl::Span<const Line> lines(LocationId id) const { return lines_[id]; }
  void SetLines(LocationId id, absl::Span<const Line> lines) { lines_.Replace(id, lines); }

  LocationId Add(const Location& location, absl::Span<const Line> lines = {}) {
    locations_.push_back(location);
    lines_.Add(lines);
    return static_cast<LocationId>(size() - 1);
  }

  // Calls `change` with a reference to each line of each location.
  template <typename Change>
  void ForEachLine(const Change& change) {
    lines_.ForEachItem(change);
  }

 private:
  std::vector<Location> locations_;
  RunTable<Line> lines_;
};

// Samples, each with a stack, one value for each of the profile's sample types, and a set of labels
// that many samples may share.
class SampleTable {
 public:
  SampleTable() { label_sets_.Add({}); }

  size_t size() const { return stacks_.size(); }

  // Leaf first.
  absl::Span<const LocationId> stack(size_t sample) const { return stacks_[sample]; }
  void SetStack(size_t sample, absl::Span<const LocationId> stack) {
    stacks_.Replace(sample, stack);
  }

  int64_t value(size_t sample, size_t type) const { return values_.Get(sample, type); }

  // Calls `visit(type, value)` for each of a sample's values that is not zero, by ascending type.
  template <typename Visit>
  void ForEachValue(size_t sample, const Visit& visit) const {
    values_.ForEach(sample, visit);
  }

  // Lives until the table next changes.
  int64_t& mutable_value(size_t sample, size_t type) { return values_.At(sample, type); }

  // All of a sample's values, until a sample or a type is added. In a profile of many types this
  // makes room for the zeros, which the three above do not.
  absl::Span<const int64_t> values(size_t sample) const { return values_.Row(sample); }
  absl::Span<int64_t> mutable_values(size_t sample) { return values_.MutableRow(sample); }

  LabelSetId label_set_of(size_t sample) const { return label_set_of_[sample]; }
  absl::Span<const Label> labels(size_t sample) const { return label_set(label_set_of(sample)); }

  size_t label_set_count() const { return label_sets_.size(); }
  absl::Span<const Label> label_set(LabelSetId id) const { return label_sets_[id]; }
  LabelSetId AddLabelSet(absl::Span<const Label> labels);

  // Appends a sample whose `width()` values are zero, and gives its index.
  size_t Add(absl::Span<const LocationId> stack, LabelSetId labels = kNoLabels);

  // Makes room for this many samples in all, which saves time and memory where they are many.
  void Reserve(size_t samples);

  // The number of values in each sample.
  size_t width() const { return values_.width(); }

  // Appends zeros to each sample's values, up to `width`.
  void Widen(size_t width) { values_.Widen(width); }

  // Rebuilds each sample's values from the old columns listed. A column past the old ones is zero.
  void SelectColumns(absl::Span<const size_t> columns) { values_.SelectColumns(columns); }

  // Calls `change` with a reference to each location of each stack.
  template <typename Change>
  void ForEachLocation(const Change& change) {
    stacks_.ForEachItem(change);
  }

  // Calls `change` with a reference to each label of each set.
  template <typename Change>
  void ForEachLabel(const Change& change) {
    label_sets_.ForEachItem(change);
  }

 private:
  RunTable<LocationId> stacks_;
  ValueTable values_;
  std::vector<LabelSetId> label_set_of_;
  RunTable<Label> label_sets_;
};

// Where and when a converter's input was made: evidence of whether a file on this machine is the
// one that was profiled. profile.proto keeps the hosts and releases as comments, and not the time.
struct Origin {
  std::string host;           // Empty if unknown.
  int64_t written_nanos = 0;  // When the profiler finished, since 1970. 0 if unknown.
  std::vector<std::string> other_hosts = {};      // Of a merged profile.
  std::vector<std::string> kernel_releases = {};  // As `uname -r` gives them.
  bool walked_frame_pointers = false;  // For its user stacks, as `perf record -g` does. Not stored.
  std::vector<std::pair<int64_t, std::string>> jit_dumps = {};  // Pids and paths. Not stored.
};

struct Profile {
  StringTable strings;
  std::vector<ValueType> sample_types;  // As many as samples.width(): see AddSampleType.
  SampleTable samples;
  Timeline timeline;              // Empty unless times were asked for, and the input has them.
  std::vector<Mapping> mappings;  // The first is the main program.
  LocationTable locations;
  std::vector<Function> functions;

  StringId drop_frames = 0;  // Viewers cut each stack at a function that this expression matches,
  StringId keep_frames = 0;  // unless this one matches too.
  int64_t time_nanos = 0;
  int64_t duration_nanos = 0;
  ValueType period_type;
  int64_t period = 0;
  std::vector<StringId> comments;
  StringId default_sample_type = 0;  // If 0, the last.
  StringId doc_url = 0;

  Origin origin;

  // Appends a type, with a value of zero in the samples so far, and gives its index.
  size_t AddSampleType(absl::string_view type, absl::string_view unit);

  // Keeps the types listed, in that order, in the samples and in the timeline.
  void SelectSampleTypes(absl::Span<const size_t> types);

  std::optional<size_t> FindSampleType(absl::string_view type) const;

  // The type that a viewer opens. There must be at least one.
  size_t DefaultSampleType() const;

  // Adds a comment unless the profile has it.
  void AddComment(absl::string_view text);
};

}  // namespace profconv

#endif  // PROFCONV_PROFILE_PROFILE_H_
