#ifndef PROFCONV_PROFILE_MERGE_MERGE_TYPES_H_
#define PROFCONV_PROFILE_MERGE_MERGE_TYPES_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "base/diagnostics.h"
#include "profile/profile.h"
#include "profile/rebuild.h"

namespace profconv {

// The sample types of a sum of profiles, with its default type and its period. The work for an
// input grows with its own types, not with those of the sum.
class TypeMerger {
 public:
  explicit TypeMerger(Profile& sum) : sum_(sum) {}

  // Finds a column for each type of `input`, whose strings are still its own, or fails.
  absl::Status Check(const Profile& input, absl::string_view name, bool is_base);

  // Gives those columns for the same input, whose strings are now the sum's. The sum gets the types
  // that it lacks, and its values are converted where the input's unit is finer.
  std::vector<TargetColumn> Add(const Profile& input, absl::string_view name, bool is_base);

  void Finish(Diagnostics& diagnostics);

 private:
  // Which inputs have a type. They are numbered as in `inputs_`.
  struct Sources {
    size_t first_with = 0;
    size_t first_without = 0;  // As many as the inputs, while all have it.
    size_t count = 0;
    bool is_on_side[2] = {};  // Among the added, and among the subtracted.

    bool is_on_both_sides() const { return is_on_side[0] && is_on_side[1]; }
  };

  void MatchColumns(const Profile& input);
  size_t AddColumn(const ValueType& type);
  void AddPeriod(const Profile& input);
  void ChooseDefault();

  Profile& sum_;
  absl::flat_hash_map<std::string, std::vector<size_t>> by_name_;
  absl::flat_hash_map<std::string, size_t> by_meaning_;  // The first column that has it.
  std::vector<Sources> sources_;                         // For each column.
  std::vector<std::string> inputs_;
  std::optional<size_t> first_on_side_[2];
  std::vector<std::optional<size_t>> matched_;  // What Check found. Nothing for a new type.
  size_t default_column_ = 0;
  bool is_default_named_ = false;
};

}  // namespace profconv

#endif  // PROFCONV_PROFILE_MERGE_MERGE_TYPES_H_
