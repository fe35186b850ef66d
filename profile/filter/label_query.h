#ifndef PROFCONV_PROFILE_FILTER_LABEL_QUERY_H_
#define PROFCONV_PROFILE_FILTER_LABEL_QUERY_H_

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "profile/filter/pattern.h"
#include "profile/profile.h"

namespace profconv {

// A test of a sample's labels, in the syntax of pprof's -tagfocus. It matches all that pprof's
// does, and with a key also a list of numbers ("cpu=0,2") and text that reads as one ("node=7").
class LabelQuery {
 public:
  // The error says what was expected, as Pattern's does.
  static absl::StatusOr<LabelQuery> Compile(absl::string_view query);

  // What a query has found of one table's strings, so that it reads each only once.
  using Memo = absl::flat_hash_map<std::tuple<const void*, StringId, StringId>, bool>;

  bool Matches(const StringTable& strings, absl::Span<const Label> labels, Memo& memo) const;

  // Whether the result can depend on a sample's time.
  bool looks_at_time() const;

 private:
  struct Bound {
    int64_t number;
    std::string unit;
  };

  // One of the items between commas: an expression for text, a range for numbers, or both.
  struct Term {
    std::string text;
    std::optional<Pattern> pattern;
    std::optional<Bound> low;
    std::optional<Bound> high;
  };

  static std::optional<Bound> ParseBound(absl::string_view text);
  static void ParseRange(Term& term);

  bool MatchesText(const Term& term, absl::string_view key, absl::string_view value) const;
  bool MatchesNumber(const Term& term, int64_t number, absl::string_view unit) const;

  std::string key_;  // If empty, any label will do, but every term must match one.
  std::vector<Term> terms_;
};

}  // namespace profconv

#endif  // PROFCONV_PROFILE_FILTER_LABEL_QUERY_H_
