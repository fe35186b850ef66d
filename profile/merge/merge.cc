#include "profile/merge.h"

#include <algorithm>
#include <utility>

#include "base/status.h"
#include "profile/builder.h"
#include "profile/merge/merge_mappings.h"
#include "profile/merge/merge_types.h"
#include "profile/rebuild.h"
#include "profile/sample_types.h"
#include "profile/units.h"

namespace profconv {
namespace {

// value * to / from, to the nearest. `to` and `from` are positive.
int64_t Scale(int64_t value, int64_t to, int64_t from) {
  const __int128_t half = value < 0 ? -(from / 2) : from / 2;
  const __int128_t scaled = (static_cast<__int128_t>(value) * to + half) / from;
  return static_cast<int64_t>(std::clamp<__int128_t>(scaled, -INT64_MAX, INT64_MAX));
}

// Rounds the running total and not each value: a profile of ones, scaled by 0.4, must not vanish.
void NormalizeColumn(size_t column, const std::vector<bool>& is_base_set, SampleTable& samples) {
  int64_t own_total = 0;
  int64_t base_total = 0;
  for (size_t i = 0; i < samples.size(); ++i) {
    int64_t& total = is_base_set[samples.label_set_of(i)] ? base_total : own_total;
    total = SaturatingAdd(total, samples.value(i, column));
  }
  base_total = SaturatingMultiply(base_total, -1);
  if (own_total <= 0 || base_total <= 0) return;
  int64_t seen = 0;
  int64_t given = 0;
  for (size_t i = 0; i < samples.size(); ++i) {
    if (is_base_set[samples.label_set_of(i)]) continue;
    int64_t& value = samples.mutable_values(i)[column];
    seen = SaturatingAdd(seen, value);
    const int64_t due = Scale(seen, base_total, own_total);
    value = SaturatingAdd(due, -std::exchange(given, due));
  }
}

}  // namespace

class Merger::Sum {
 public:
  explicit Sum(absl::string_view source_label) : source_key_(sum_.strings.Intern(source_label)) {}

  absl::Status Add(Profile& input, absl::string_view name, bool is_base) {
    MoveStrings(input, sum_.strings);
    ASSIGN_OR_RETURN(const std::vector<TypeMerger::Column> columns, types_.Add(input, name));
    mappings_.Add(input);
    AddCircumstances(input);

    SampleCopier copier(input, builder_, Labeller(name, is_base));
    std::vector<int64_t> sums(sum_.samples.width());
    const int64_t sign = is_base ? -1 : 1;
    for (size_t sample = 0; sample < input.samples.size(); ++sample) {
      const absl::Span<const int64_t> values = input.samples.values(sample);
      for (size_t i = 0; i < values.size(); ++i) {
        sums[columns[i].index] = SaturatingMultiply(values[i], sign * columns[i].factor);
      }
      copier.Add(input.samples.stack(sample), input.samples.label_set_of(sample), sums);
    }
    return absl::OkStatus();
  }

  Profile Finish(Diagnostics& diagnostics) {
    types_.Finish(diagnostics);
    for (size_t type = 0; type < sum_.samples.width(); ++type) {
      WarnOfSaturation(sum_, type, diagnostics);
    }
    mappings_.Finish();
    DropZeroSamples(sum_);
    DropUnusedStrings(sum_);
    return std::move(sum_);
  }

 private:
  SampleCopier::LabelEditor Labeller(absl::string_view name, bool is_base) {
    std::vector<Label> added;
    if (source_key_ != 0) added.push_back({source_key_, sum_.strings.Intern(name)});
    if (is_base) added.push_back(BaseLabel(sum_));
    return [added](std::vector<Label>& labels) {
      for (const Label& label : added) SetLabel(label.key, label.str, labels);
    };
  }

  void AddCircumstances(const Profile& input) {
    if (input.time_nanos != 0 && (sum_.time_nanos == 0 || input.time_nanos < sum_.time_nanos)) {
      sum_.time_nanos = input.time_nanos;
    }
    sum_.duration_nanos = SaturatingAdd(sum_.duration_nanos, input.duration_nanos);
    if (sum_.drop_frames == 0) {
      sum_.drop_frames = input.drop_frames;
      sum_.keep_frames = input.keep_frames;
    }
    if (sum_.doc_url == 0) sum_.doc_url = input.doc_url;
    is_comment_.resize(sum_.strings.size());
    for (const StringId comment : input.comments) {
      if (!is_comment_[comment]) sum_.comments.push_back(comment);
      is_comment_[comment] = true;
    }
  }

  Profile sum_;
  ProfileBuilder builder_{sum_};
  TypeMerger types_{sum_};
  MappingMerger mappings_{sum_};
  StringId source_key_;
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

void NormalizeDifference(Profile& profile) {
  SampleTable& samples = profile.samples;
  std::vector<bool> is_base_set(samples.label_set_count());
  for (LabelSetId id = 0; id < is_base_set.size(); ++id) {
    is_base_set[id] = HasBaseLabel(profile, samples.label_set(id));
  }
  for (size_t column = 0; column < samples.width(); ++column) {
    NormalizeColumn(column, is_base_set, samples);
  }
  DropZeroSamples(profile);
}

}  // namespace profconv
