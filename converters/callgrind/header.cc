#include "converters/callgrind/header.h"

#include <algorithm>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/text.h"

namespace profconv::callgrind {
namespace {

std::vector<absl::string_view> WordsOf(absl::string_view text) {
  return absl::StrSplit(text, absl::ByAnyChar(" \t"), absl::SkipEmpty());
}

}  // namespace

std::optional<std::pair<absl::string_view, absl::string_view>> SplitHeaderLine(
    absl::string_view line) {
  size_t end = 0;
  while (end < line.size() && absl::ascii_isalpha(line[end])) ++end;
  if (end == 0 || end == line.size() || line[end] != ':') return std::nullopt;
  return std::pair(line.substr(0, end), absl::StripAsciiWhitespace(line.substr(end + 1)));
}

absl::Status Header::Add(absl::string_view key, absl::string_view value) {
  if (key == "events") return SetEvents(WordsOf(value));
  if (key == "positions") {
    const std::vector<absl::string_view> words = WordsOf(value);
    const auto is_known = [](absl::string_view word) {
      return word == "instr" || word == "bb" || word == "line";
    };
    if (words.empty() || words.size() > kMaxPositions || !absl::c_all_of(words, is_known)) {
      return absl::InvalidArgumentError("positions: must list some of instr, bb and line");
    }
    positions_ = words.size();
    line_position_ = absl::c_find(words, "line") - words.begin();
  } else if (key == "event" && long_names_.size() < kMaxEvents) {
    const std::pair<absl::string_view, absl::string_view> names =
        absl::StrSplit(value, absl::MaxSplits(':', 1));
    long_names_.emplace(absl::StripAsciiWhitespace(names.first),
                        absl::StripAsciiWhitespace(names.second));
  } else if (key == "creator" && creator_.empty()) {
    creator_ = std::string(value);
  } else if (key == "cmd" && command_.empty()) {
    command_ = std::string(value);
  } else if (int64_t number = 0; key == "pid" && absl::SimpleAtoi(value, &number)) {
    has_several_pids_ |= pid_.value_or(number) != number;
    pid_ = number;
  }
  return absl::OkStatus();
}

absl::Status Header::SetEvents(const std::vector<absl::string_view>& names) {
  if (names.empty() || names.size() > kMaxEvents) {
    return absl::InvalidArgumentError(
        absl::StrCat("events: must list 1 to ", kMaxEvents, " names"));
  }
  if (events_.empty()) events_ = std::vector<std::string>(names.begin(), names.end());
  columns_.clear();
  for (const absl::string_view name : names) {
    const size_t event = absl::c_find(events_, name) - events_.begin();
    if (event == events_.size() || absl::c_linear_search(columns_, event)) {
      return absl::InvalidArgumentError(absl::StrCat(
          "the event ", Printable(name),
          event == events_.size() ? " is not among those of the first part" : " is listed twice"));
    }
    columns_.push_back(event);
  }
  return absl::OkStatus();
}

Producer Header::producer() const {
  if (absl::StartsWith(creator_, "xdebug")) return Producer::kXdebug;
  if (absl::StartsWith(creator_, "profconv")) return Producer::kProfconv;
  // Cachegrind does not name itself.
  const bool is_cachegrind = creator_.empty() && !events_.empty() && events_[0] == "Ir";
  return is_cachegrind || absl::StartsWith(creator_, "callgrind") ? Producer::kValgrind
                                                                  : Producer::kOther;
}

bool Header::promises_totals() const {
  return absl::StartsWith(creator_, "callgrind") || producer() == Producer::kProfconv;
}

Header::SampleType Header::TypeOf(size_t event) const {
  const std::string& name = events_[event];
  if (const auto found = long_names_.find(name);
      found != long_names_.end() && producer() == Producer::kProfconv) {
    // We write "TYPE (UNIT)".
    const std::string& text = found->second;
    const size_t open = text.rfind(" (");
    if (open != std::string::npos && text.back() == ')') {
      return {text.substr(0, open), text.substr(open + 2, text.size() - open - 3)};
    }
  }
  const bool is_xdebug = producer() == Producer::kXdebug;
  // Its early versions do not name themselves.
  if (name == "Time" && (is_xdebug || (creator_.empty() && absl::EndsWith(command_, ".php")))) {
    return {name, "nanoseconds", 1000};
  }
  if (name == "Time_(10ns)") return {"Time", "nanoseconds", 10};
  if (name == "Time_(\xc2\xb5s)") return {"Time", "nanoseconds", 1000};
  if (name == "Memory_(bytes)" || (name == "Memory" && is_xdebug)) return {"Memory", "bytes"};
  if (name == "ns") return {name, "nanoseconds"};
  return {name, "count"};
}

}  // namespace profconv::callgrind
