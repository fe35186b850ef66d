#ifndef PROFCONV_PROFILE_FILTER_NAMES_TIDY_NAME_H_
#define PROFCONV_PROFILE_FILTER_NAMES_TIDY_NAME_H_

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/string_view.h"
#include "profile/filter/pattern.h"

namespace profconv {

struct TidyName {
  std::string name;  // Empty only if it was.
  std::string file;  // These two, if the name held them.
  int64_t line = 0;
};

// Takes out of a function's name what varies between runs and builds: a JIT's marks of tiers, paths
// and lines, the addresses and counters of generated classes, and the suffixes of clones.
class NameTidier {
 public:
  NameTidier();

  // Whether a function of this source file, which may be unknown, can be a compiler's clone.
  // "main.cold" is a part of main in C, and a function of its own in Go.
  bool MayHaveClones(absl::string_view file) const { return !dotted_language_.MatchesPart(file); }

  TidyName Tidy(absl::string_view name, bool may_be_clone) const;

 private:
  std::vector<Pattern> places_;  // Each has the groups name, file and line.
  std::vector<std::pair<Pattern, absl::string_view>> replacements_;
  Pattern clone_;
  Pattern dotted_language_;
};

}  // namespace profconv

#endif  // PROFCONV_PROFILE_FILTER_NAMES_TIDY_NAME_H_
