#include "cli/common/time_flags.h"

#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/time/time.h"

namespace profconv::cli {

namespace {

bool ParseEnd(absl::string_view text, std::optional<TimeSpan::End>& end) {
  end = std::nullopt;
  text = absl::StripAsciiWhitespace(text);
  if (text.empty()) return true;
  const bool from_first_sample = absl::ConsumePrefix(&text, "+");
  const std::optional<uint64_t> nanos = ParseNanos(text);
  if (nanos) end = {*nanos, from_first_sample};
  return nanos.has_value();
}

}  // namespace

std::optional<uint64_t> ParseNanos(absl::string_view text) {
  if (text.empty() || !(absl::ascii_isdigit(text.front()) || text.front() == '.'))
    return std::nullopt;
  const bool has_unit = absl::ascii_isalpha(text.back());
  absl::Duration duration;
  if (!absl::ParseDuration(absl::StrCat(text, has_unit ? "" : "s"), &duration)) return std::nullopt;
  const int64_t nanos = absl::ToInt64Nanoseconds(duration);
  if (absl::Nanoseconds(nanos) != duration) return std::nullopt;
  return nanos;
}

Flags::Setter SetTimeSpan(TimeSpan& span) {
  return [&span](absl::string_view text) {
    const std::vector<absl::string_view> ends = absl::StrSplit(text, ',');
    if (ends.size() != 2 || !ParseEnd(ends[0], span.from) || !ParseEnd(ends[1], span.to)) {
      return absl::InvalidArgumentError("FROM,TO, such as 814.5,820 or +2s,+2500ms");
    }
    const bool is_reversed = span.from && span.to && span.from->nanos > span.to->nanos &&
                             span.from->from_first_sample == span.to->from_first_sample;
    return is_reversed ? absl::InvalidArgumentError("the earlier time first") : absl::OkStatus();
  };
}

}  // namespace profconv::cli
