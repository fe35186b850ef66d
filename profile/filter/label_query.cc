#include "profile/filter/label_query.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "profile/threads.h"
#include "profile/units.h"

namespace profconv {
namespace {

// Go's and tcmalloc's heap profiles leave the unit out, and pprof infers it from the key.
absl::string_view UnitOf(const StringTable& strings, const Label& label) {
  if (label.num_unit != 0) return strings[label.num_unit];
  const absl::string_view key = strings[label.key];
  return key == "request" || key == "alignment" ? "bytes" : key;
}

bool IsTimeOrMemory(absl::string_view unit) {
  const std::optional<Unit> known = ParseUnit(unit);
  return known && known->dimension != Dimension::kCount;
}

}  // namespace

std::optional<LabelQuery::Bound> LabelQuery::ParseBound(absl::string_view text) {
  size_t digits = text.size();
  while (digits > 0 && absl::ascii_isalpha(text[digits - 1])) --digits;
  const absl::string_view number = text.substr(0, digits);
  Bound bound = {0, std::string(text.substr(digits))};
  if (number != absl::StripAsciiWhitespace(number) || !absl::SimpleAtoi(number, &bound.number)) {
    return std::nullopt;
  }
  return bound;
}

// "N", "N:", ":N" or "N:M". Anything else leaves the term without bounds.
void LabelQuery::ParseRange(Term& term) {
  const std::vector<absl::string_view> ends = absl::StrSplit(term.text, absl::MaxSplits(':', 1));
  std::optional<Bound> low = ParseBound(ends.front());
  std::optional<Bound> high = ParseBound(ends.back());
  if ((!low && !ends.front().empty()) || (!high && !ends.back().empty())) return;
  if (low && high && low->unit.empty()) low->unit = high->unit;
  if (low && high && high->unit.empty()) high->unit = low->unit;
  term.low = std::move(low);
  term.high = std::move(high);
}

absl::StatusOr<LabelQuery> LabelQuery::Compile(absl::string_view query) {
  LabelQuery compiled;
  if (const size_t equals = query.find('='); equals != absl::string_view::npos) {
    compiled.key_ = std::string(query.substr(0, equals));
    query.remove_prefix(equals + 1);
  }
  const std::vector<std::string> items = absl::StrSplit(query, ',');
  for (const std::string& item : items) {
    Term& term = compiled.terms_.emplace_back(Term{item});
    if (items.size() == 1 || !compiled.key_.empty()) ParseRange(term);
    if (items.size() == 1 && (term.low || term.high)) break;
    ASSIGN_OR_RETURN(term.pattern, Pattern::Compile(item));
  }
  return compiled;
}

bool LabelQuery::Matches(const StringTable& strings, absl::Span<const Label> labels,
                         Memo& memo) const {
  const auto is_met = [&](const Term& term) {
    return std::any_of(labels.begin(), labels.end(), [&](const Label& label) {
      if (!key_.empty() && strings[label.key] != key_) return false;
      if (label.str == 0) return MatchesNumber(term, label.num, UnitOf(strings, label));
      const auto [known, is_new] = memo.try_emplace({&term, label.key, label.str});
      if (is_new) known->second = MatchesText(term, strings[label.key], strings[label.str]);
      return known->second;
    });
  };
  return key_.empty() ? std::all_of(terms_.begin(), terms_.end(), is_met)
                      : std::any_of(terms_.begin(), terms_.end(), is_met);
}

bool LabelQuery::looks_at_time() const {
  if (!key_.empty()) return key_ == kTimeLabel;
  const std::optional<Bound>& bound = terms_[0].low ? terms_[0].low : terms_[0].high;
  return bound && ConvertUnit(bound->unit, "ns");
}

bool LabelQuery::MatchesText(const Term& term, absl::string_view key,
                             absl::string_view value) const {
  if (key_.empty()) return term.pattern && term.pattern->MatchesPart(absl::StrCat(key, ":", value));
  return term.pattern ? term.pattern->MatchesPart(value) : term.text == value;
}

bool LabelQuery::MatchesNumber(const Term& term, int64_t number, absl::string_view unit) const {
  // How far the number is above a bound, or nothing if the two do not compare.
  const auto excess = [&](const Bound& bound) -> std::optional<__int128_t> {
    // A plain number is in the label's own unit, but without a key it must not catch sizes too.
    if (bound.unit.empty() && key_.empty() && IsTimeOrMemory(unit)) return std::nullopt;
    const auto ratio = ConvertUnit(unit, bound.unit.empty() ? unit : bound.unit);
    if (!ratio) return std::nullopt;
    return __int128_t{number} * ratio->multiplier - __int128_t{bound.number} * ratio->divisor;
  };
  if (term.low && excess(*term.low).value_or(-1) < 0) return false;
  if (term.high && excess(*term.high).value_or(1) > 0) return false;
  return term.low || term.high;
}

}  // namespace profconv
