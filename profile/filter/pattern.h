#ifndef PROFCONV_PROFILE_FILTER_PATTERN_H_
#define PROFCONV_PROFILE_FILTER_PATTERN_H_

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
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

  // For an expression of the library's own.
  static Pattern Constant(absl::string_view expression) { return Compile(expression).value(); }

  bool MatchesPart(absl::string_view text) const;
  bool MatchesAll(absl::string_view text) const;

  // The text of each group, if the expression matches all of `text`.
  std::optional<std::vector<absl::string_view>> Groups(absl::string_view text) const;

  // In a replacement, \1 to \9 stand for groups. The error says what was expected.
  absl::Status CheckReplacement(absl::string_view replacement) const;

  // Replaces every match, and gives whether there was one.
  bool Replace(absl::string_view replacement, std::string& text) const;

 private:
  explicit Pattern(std::shared_ptr<const re2::RE2> compiled) : compiled_(std::move(compiled)) {}

  std::shared_ptr<const re2::RE2> compiled_;
};

}  // namespace profconv

#endif  // PROFCONV_PROFILE_FILTER_PATTERN_H_
