#ifndef PROFCONV_CONVERTERS_STACKS_FOLDED_FOLDED_PROFILE_H_
#define PROFCONV_CONVERTERS_STACKS_FOLDED_FOLDED_PROFILE_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/diagnostics.h"
#include "converters/count_type.h"
#include "converters/stacks/folded/folded_syntax.h"
#include "converters/stacks/folded/scale.h"
#include "profile/named_builder.h"
#include "profile/profile.h"

namespace profconv::stacks {

// Sums folded lines. Each name is one function and one location.
class FoldedProfile {
 public:
  void Add(const FoldedLine& line);
  void AddDifference(const FoldedLine& before, const FoldedLine& after);

  bool empty() const { return sums_.empty(); }
  bool HasFrame(absl::string_view name) const { return frames_.contains(name); }

  // `input` is for messages.
  absl::StatusOr<Profile> Finish(const CountType& type, absl::string_view input,
                                 Diagnostics& diagnostics) &&;

 private:
  // Fractions are apart, since a double does not hold every 64-bit count.
  struct Sum {
    StackId stack = kEmptyStack;
    bool is_base = false;
    int64_t count = 0;
    double fraction = 0;
  };

  // A stack that the last line's starts with.
  struct Caller {
    size_t size = 0;  // Of its text, with the ";" after it.
    StackId stack = kEmptyStack;
  };

  StackId StackOf(absl::string_view text);
  void Add(const Sum& part);
  Scale ChooseScale(absl::string_view unit) const;

  NamedBuilder builder_;
  absl::flat_hash_map<std::string, LocationId> frames_;
  absl::flat_hash_map<std::pair<StackId, bool>, size_t> sum_ids_;
  std::vector<Sum> sums_;
  std::string last_text_;
  std::vector<Caller> callers_ = {Caller()};
};

}  // namespace profconv::stacks

#endif  // PROFCONV_CONVERTERS_STACKS_FOLDED_FOLDED_PROFILE_H_
