#ifndef PROFCONV_CONVERTERS_STACKS_PERF_SCRIPT_SCRIPT_PROFILE_H_
#define PROFCONV_CONVERTERS_STACKS_PERF_SCRIPT_SCRIPT_PROFILE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "converters/stacks/options.h"
#include "converters/stacks/perf_script/script_syntax.h"
#include "profile/builder.h"
#include "profile/profile.h"

namespace profconv::stacks {

// Builds a profile from the samples of `perf script`, with the sample types, labels and mappings
// that ConvertPerf gives a recording, as far as the text tells them.
class ScriptProfile {
 public:
  ScriptProfile(StacksOptions options, Profile& profile)
      : options_(std::move(options)), profile_(profile), builder_(profile) {}

  // An event that --header lists. It gets sample types even if it has no samples.
  void DeclareEvent(absl::string_view name);

  // Ends the sample before, if any. The heading's own frame counts only if no other follows.
  void StartSample(const Heading& heading);
  void AddFrame(const Frame& frame);
  void DescribeLastFrame(const SourceLine& source);
  void DropSample() { sample_.reset(); }

  bool Wants(StacksLabel label) const { return absl::c_linear_search(options_.labels, label); }
  size_t event_count() const { return events_.size(); }

  void Finish();

 private:
  // Event N has the sample types 2N and 2N + 1, until Finish keeps those that are of use.
  struct Event {
    StringId name = 0;
    bool is_declared = false;
    bool has_periods = false;
    int64_t samples = 0;
  };

  struct OpenSample {
    uint32_t event = 0;
    std::optional<int64_t> period;
    LabelSetId labels = kNoLabels;
    std::optional<int64_t> nanos;  // Only if the timeline is wanted.
    ThreadId thread = kUnknownThread;
    bool has_chain = false;
  };

  struct OpenFrame {
    uint64_t address = 0;
    StringId symbol = 0;
    StringId binary = 0;
    bool is_inlined = false;
    StringId file = 0;
    int64_t line = 0;
  };

  uint32_t EventOf(absl::string_view name);
  LabelSetId LabelsOf(const Heading& heading);
  OpenFrame Intern(const Frame& frame);
  MappingId MappingOf(const OpenFrame& frame);
  LocationId Locate(absl::Span<const OpenFrame> frames, bool is_return_address);
  static size_t EndOfLocation(absl::Span<const OpenFrame> frames, size_t begin);
  void EndSample();
  void SetSampleTypes();
  void PutProgramFirst();

  StacksOptions options_;
  Profile& profile_;
  ProfileBuilder builder_;

  std::vector<Event> events_;
  absl::flat_hash_map<StringId, uint32_t> event_by_name_;
  absl::flat_hash_map<std::pair<StringId, bool>, MappingId> mapping_by_binary_;
  std::vector<int64_t> mapping_uses_;
  int64_t first_nanos_ = INT64_MAX;
  int64_t last_nanos_ = 0;

  std::optional<OpenSample> sample_;
  std::vector<OpenFrame> frames_;  // Leaf first.
  std::vector<LocationId> stack_;
  std::vector<Line> lines_;
  std::vector<Label> labels_;
};

}  // namespace profconv::stacks

#endif  // PROFCONV_CONVERTERS_STACKS_PERF_SCRIPT_SCRIPT_PROFILE_H_
