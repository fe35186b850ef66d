#include <algorithm>
#include <utility>
#include <vector>

#include "profile/builder.h"
#include "profile/merge.h"
#include "profile/rebuild.h"
#include "profile/sample_types.h"
#include "profile/units.h"

namespace profconv {
namespace {

// Scales one type's values. It rounds the running total and not each value: a profile of ones,
// scaled by 0.4, must not vanish.
class Scaler {
 public:
  void Count(int64_t value, bool is_base) {
    if (is_base) value = SaturatingMultiply(value, -1);
    int64_t& total = is_base ? base_total_ : own_total_;
    total = SaturatingAdd(total, value);
  }

  int64_t Scale(int64_t value) {
    if (own_total_ <= 0 || base_total_ <= 0) return value;
    seen_ = SaturatingAdd(seen_, value);
    const __int128_t half = seen_ < 0 ? -(own_total_ / 2) : own_total_ / 2;
    const __int128_t scaled = (static_cast<__int128_t>(seen_) * base_total_ + half) / own_total_;
    const auto due = static_cast<int64_t>(std::clamp<__int128_t>(scaled, -INT64_MAX, INT64_MAX));
    return SaturatingAdd(due, -std::exchange(given_, due));
  }

 private:
  int64_t own_total_ = 0;
  int64_t base_total_ = 0;
  int64_t seen_ = 0;
  int64_t given_ = 0;
};

}  // namespace

void NormalizeDifference(Profile& profile) {
  const SampleTable& samples = profile.samples;
  std::vector<bool> is_base_set(samples.label_set_count());
  for (LabelSetId id = 0; id < is_base_set.size(); ++id) {
    is_base_set[id] = HasBaseLabel(profile, samples.label_set(id));
  }
  std::vector<Scaler> scalers(samples.width());
  for (size_t sample = 0; sample < samples.size(); ++sample) {
    samples.ForEachValue(sample, [&](size_t type, int64_t value) {
      scalers[type].Count(value, is_base_set[samples.label_set_of(sample)]);
    });
  }
  ChangeValues(profile, [&](const ValuePart& part) {
    const bool is_base = is_base_set[samples.label_set_of(part.sample)];
    return is_base ? part.value : scalers[part.type].Scale(part.value);
  });
  DropZeroSamples(profile);
}

}  // namespace profconv
