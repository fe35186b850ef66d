#include "profile/merge.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/status.h"
#include "profile/builder.h"
#include "profile/filter/pruner.h"
#include "profile/merge/merge_mappings.h"
#include "profile/merge/merge_types.h"
#include "profile/origin.h"
#include "profile/rebuild.h"
#include "profile/sample_types.h"

namespace profconv {

class Merger::Sum {
 public:
  explicit Sum(absl::string_view source_label) : source_key_(sum_.strings.Intern(source_label)) {}

  absl::Status Add(Profile& input, absl::string_view name, bool is_base) {
    RETURN_IF_ERROR(types_.Check(input, name, is_base));
    AgreeOnDropFrames(input);
    MoveStrings(input, sum_.strings);
    SampleEdits edits;
    edits.columns = types_.Add(input, name, is_base);
    edits.labels = [added = AddedLabels(name, is_base)](std::vector<Label>& labels) {
      for (const Label& label : added) SetLabel(label.key, label.str, labels);
    };
    mappings_.Add(input);
    AddDescription(input);
    // A node that recorded nothing is still one of the nodes.
    if (input.samples.size() == 0 && source_key_ != 0 && !input.sample_types.empty()) {
      input.samples.Add({});
    }
    SampleCopier(input, *builder_, std::move(edits)).CopyAll();
    return absl::OkStatus();
  }

  Profile Finish(Diagnostics& diagnostics) {
    for (const std::string& warning : pruning_.warnings()) diagnostics.Warning(warning);
    types_.Finish(diagnostics);
    WarnOfSaturation(sum_, diagnostics);
    mappings_.Finish();
    sum_.timeline.Sort();
    DropZeroSamples(sum_);
    DropUnusedStrings(sum_);
    RestoreOrigin(sum_);
    return std::move(sum_);
  }

 private:
  std::vector<Label> AddedLabels(absl::string_view name, bool is_base) {
    std::vector<Label> added;
    if (source_key_ != 0) added.push_back({source_key_, sum_.strings.Intern(name)});
    if (is_base) added.push_back(BaseLabel(sum_));
    return added;
  }

  // While all inputs drop the same frames, the sum asks for that and its stacks stay whole, since
  // they may get their names later. Otherwise each input's stacks are cut by its own expression.
  void AgreeOnDropFrames(Profile& input) {
    if (input.locations.size() == 0) return;
    const absl::string_view drop = input.strings[input.drop_frames];
    const absl::string_view keep = input.strings[input.keep_frames];
    if (sum_.locations.size() == 0) {
      sum_.drop_frames = sum_.strings.Intern(drop);
      sum_.keep_frames = sum_.strings.Intern(keep);
    }
    if (drop == sum_.strings[sum_.drop_frames] && keep == sum_.strings[sum_.keep_frames]) return;
    ApplyDropFrames(input, pruning_);
    if (sum_.drop_frames != 0) {
      ApplyDropFrames(sum_, pruning_);
      const Profile cut = TakeSamples(sum_);
      SampleCopier(cut, builder_.emplace(sum_)).CopyAll();
    }
    sum_.drop_frames = sum_.keep_frames = 0;
  }

  void AddDescription(const Profile& input) {
    if (input.time_nanos != 0 && (sum_.time_nanos == 0 || input.time_nanos < sum_.time_nanos)) {
      sum_.time_nanos = input.time_nanos;
    }
    sum_.duration_nanos = SaturatingAdd(sum_.duration_nanos, input.duration_nanos);
    if (sum_.doc_url == 0) sum_.doc_url = input.doc_url;
    is_comment_.resize(sum_.strings.size());
    for (const StringId comment : input.comments) {
      if (!is_comment_[comment]) sum_.comments.push_back(comment);
      is_comment_[comment] = true;
    }
  }

  Profile sum_;
  std::optional<ProfileBuilder> builder_{std::in_place, sum_};
  TypeMerger types_{sum_};
  MappingMerger mappings_{sum_};
  StringId source_key_;
  CollectedDiagnostics pruning_;
  std::vector<bool> is_comment_;  // For each string.
};

Merger::Merger(absl::string_view source_label) : sum_(std::make_unique<Sum>(source_label)) {}
Merger::~Merger() = default;

absl::Status Merger::Add(Profile profile, absl::string_view name) {
  return sum_->Add(profile, name, /*is_base=*/false);
}

absl::Status Merger::Subtract(Profile profile, absl::string_view name) {
  return sum_->Add(profile, name, /*is_base=*/true);
}

Profile Merger::Finish(Diagnostics& diagnostics) && {
  return std::exchange(sum_, nullptr)->Finish(diagnostics);
}

}  // namespace profconv
