#ifndef PROFCONV_PROFILE_FILTER_PATTERN_H_
#define PROFCONV_PROFILE_FILTER_PATTERN_H_

#include <memory>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace re2 {
class RE2;
}  // namespace re2

namespace profconv {

// A regular expression in RE2's syntax, which is Go's and so pprof's. Cheap to copy.
class Pattern {
 public:
  // The error says what was expected: "a regular expression (missing ): a(b)".
  static absl::StatusOr<Pattern> Compile(absl::string_view expression);

  bool MatchesPart(absl::string_view text) const;
  bool MatchesAll(absl::string_view text) const;

 private:
  explicit Pattern(std::shared_ptr<const re2::RE2> compiled) : compiled_(std::move(compiled)) {}

  std::shared_ptr<const re2::RE2> compiled_;
};

}  // namespace profconv

#endif  // PROFCONV_PROFILE_FILTER_PATTERN_H_
