#ifndef PROFCONV_PROFILE_FILTER_NAMES_RENAME_H_
#define PROFCONV_PROFILE_FILTER_NAMES_RENAME_H_

// The steps of a filter that change functions' names. Each reads a distinct name only once.

#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "base/diagnostics.h"
#include "profile/filter/pattern.h"
#include "profile/profile.h"

namespace profconv {

// Applies a NameTidier. A path and a line go to their own fields, where those are empty, and the
// old name to `system_name`.
void TidyNames(Profile& profile);

class Renaming {
 public:
  // The error says what was expected, as Pattern's does.
  static absl::StatusOr<Renaming> Compile(const std::string& expression,
                                          const std::string& replacement);

  // Nothing is left of an old name. One that would become empty stays.
  void Apply(Profile& profile, Diagnostics& diagnostics) const;

 private:
  Renaming(std::string expression, Pattern pattern, std::string replacement)
      : expression_(std::move(expression)),
        pattern_(std::move(pattern)),
        replacement_(std::move(replacement)) {}

  std::string expression_;
  Pattern pattern_;
  std::string replacement_;
};

}  // namespace profconv

#endif  // PROFCONV_PROFILE_FILTER_NAMES_RENAME_H_
