#ifndef PROFCONV_PROFILE_BUILDER_H_
#define PROFCONV_PROFILE_BUILDER_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "base/containers/hash_index.h"
#include "profile/profile.h"

namespace profconv {

// Damaged input can hold any value, and signed overflow is undefined.
inline int64_t SaturatingAdd(int64_t a, int64_t b) {
  int64_t sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) return b < 0 ? INT64_MIN : INT64_MAX;
  return sum;
}

// Adds items to a profile, each distinct one once, in the order in which they first come.
//
// It knows only the items that were added through it, and those must not change while it lives.
class ProfileBuilder {
 public:
  explicit ProfileBuilder(Profile& profile) : profile_(profile) {}

  Profile& profile() { return profile_; }

  FunctionId AddFunction(const Function& function);

  // Two locations are the same if their lines are too.
  LocationId AddLocation(const Location& location, absl::Span<const Line> lines = {});

  // The order of the labels matters.
  LabelSetId AddLabelSet(absl::Span<const Label> labels);

  // The index of the sample with this stack and these labels. A new one's values are zero.
  size_t FindOrAddSample(absl::Span<const LocationId> stack, LabelSetId labels);

  // The same for many, which is faster in a large profile. Sets `samples` to one for each key.
  struct SampleKey {
    absl::Span<const LocationId> stack;
    uint64_t stack_hash = 0;  // By HashStack, which other threads can do beforehand.
    LabelSetId labels = kNoLabels;
  };
  static uint64_t HashStack(absl::Span<const LocationId> stack) {
    return HashBytes(0, stack.data(), stack.size() * sizeof(LocationId));
  }
  void FindOrAddSamples(absl::Span<const SampleKey> keys, std::vector<size_t>& samples);

  // Adds `values`, one for each sample type, to that sample.
  void AddSample(absl::Span<const LocationId> stack, absl::Span<const int64_t> values,
                 LabelSetId labels = kNoLabels);

  void AddValue(size_t sample, size_t type, int64_t value) {
    if (value == 0) return;
    int64_t& sum = profile_.samples.mutable_value(sample, type);
    sum = SaturatingAdd(sum, value);
  }

 private:
  size_t FindOrAddSample(const SampleKey& key);

  Profile& profile_;
  HashIndex functions_;
  HashIndex locations_;
  HashIndex label_sets_;
  HashIndex samples_;
};

}  // namespace profconv

#endif  // PROFCONV_PROFILE_BUILDER_H_
