#ifndef PROFCONV_PROFILE_MERGE_MERGE_TYPES_H_
#define PROFCONV_PROFILE_MERGE_MERGE_TYPES_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/diagnostics.h"
#include "profile/profile.h"

namespace profconv {

// The sample types of a sum of profiles, with its default type and its period.
class TypeMerger {
 public:
  // Where one of an input's values goes.
  struct Column {
    size_t index;
    int64_t factor;
  };

  explicit TypeMerger(Profile& sum) : sum_(sum) {}

  // Gives a column for each type of `input`, whose strings are already the sum's. The sum gets the
  // types that it lacks, and its values are converted where the input's unit is finer. On an error
  // nothing has changed.
  absl::StatusOr<std::vector<Column>> Add(const Profile& input, absl::string_view name);

  void Finish(Diagnostics& diagnostics);

 private:
  // A name, and how many types before this one have it too in the same profile.
  using Key = std::pair<StringId, size_t>;

  // Which inputs have a type.
  struct Sources {
    std::string first_with;
    std::string first_without;
    size_t count_without = 0;
  };

  absl::Status CheckUnits(const Profile& input, const std::vector<Key>& keys,
                          absl::string_view name) const;
  void AddMissingTypes(const Profile& input, const std::vector<Key>& keys, absl::string_view name);
  int64_t AgreeOnUnit(size_t column, StringId unit);
  void AddPeriod(const Profile& input);

  Profile& sum_;
  std::map<Key, size_t> columns_;
  std::vector<Sources> sources_;  // For each column.
  size_t input_count_ = 0;
  std::string first_input_;
  size_t default_column_ = 0;
};

}  // namespace profconv

#endif  // PROFCONV_PROFILE_MERGE_MERGE_TYPES_H_
