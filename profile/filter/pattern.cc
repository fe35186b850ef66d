#include "profile/filter/pattern.h"

#include "absl/strings/str_cat.h"
#include "re2/re2.h"

namespace profconv {

absl::StatusOr<Pattern> Pattern::Compile(absl::string_view expression) {
  auto compiled = std::make_shared<const RE2>(
      re2::StringPiece(expression.data(), expression.size()), RE2::Quiet);
  if (!compiled->ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat("a regular expression (", compiled->error(), ")"));
  }
  return Pattern(std::move(compiled));
}

bool Pattern::MatchesPart(absl::string_view text) const {
  return RE2::PartialMatch({text.data(), text.size()}, *compiled_);
}

bool Pattern::MatchesAll(absl::string_view text) const {
  return RE2::FullMatch({text.data(), text.size()}, *compiled_);
}

}  // namespace profconv
