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

std::optional<std::vector<absl::string_view>> Pattern::Groups(absl::string_view text) const {
  const int count = 1 + compiled_->NumberOfCapturingGroups();
  std::vector<re2::StringPiece> found(count);
  if (!compiled_->Match({text.data(), text.size()}, 0, text.size(), RE2::ANCHOR_BOTH, found.data(),
                        count)) {
    return std::nullopt;
  }
  std::vector<absl::string_view> groups;
  for (int i = 1; i < count; ++i) groups.emplace_back(found[i].data(), found[i].size());
  return groups;
}

absl::Status Pattern::CheckReplacement(absl::string_view replacement) const {
  std::string error;
  if (compiled_->CheckRewriteString({replacement.data(), replacement.size()}, &error)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      "a replacement in which each backslash is doubled or followed by the number of a group");
}

bool Pattern::Replace(absl::string_view replacement, std::string& text) const {
  return RE2::GlobalReplace(&text, *compiled_, {replacement.data(), replacement.size()}) > 0;
}

}  // namespace profconv
