#include "converters/stacks/folded/folded_syntax.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace profconv::stacks {
namespace {

// Brackets hold parameters, paths and threads' names, which may read like anything.
std::string WithEmptyBrackets(absl::string_view text) {
  std::string outside;
  int depth = 0;
  for (const char c : text) {
    if (depth > 0 && absl::StrContains(")]>}", c)) --depth;
    if (depth == 0) outside += c;
    if (absl::StrContains("([<{", c)) ++depth;
  }
  return outside;
}

// "$", "ann@web3:~$", "[ann@web3 ~]#", "C:\\>".
bool EndsPrompt(absl::string_view word) {
  if (word == "\u276f" || word == "\u279c") return true;  // The arrows of zsh's themes.
  if (!absl::StrContains("$#%>", word.back())) return false;
  return word.size() == 1 || word == "[]$" || word == "[]#" || word == ">>>" ||
         word.find_first_of("@~\\") != absl::string_view::npos;
}

// "--pid" or "-p".
bool IsOption(absl::string_view word) {
  if (!absl::ConsumePrefix(&word, "-")) return false;
  absl::ConsumePrefix(&word, "-");
  return !word.empty() && absl::ascii_isalpha(word.front());
}

// "12:00:01", "2024-05-01" or "2024/05/01", anywhere in the text.
bool HasTimeOrDate(absl::string_view text) {
  std::string shape(text);
  absl::c_replace_if(shape, absl::ascii_isdigit, '9');
  return absl::StrContains(shape, "9:99:99") || absl::StrContains(shape, "9999-99-99") ||
         absl::StrContains(shape, "9999/99/99");
}

bool IsPlainWord(absl::string_view word) {
  if (absl::StrContains(",:;.", word.back())) word.remove_suffix(1);
  return !word.empty() && absl::c_all_of(word, absl::ascii_islower);
}

}  // namespace

std::optional<FoldedLine> ParseFoldedLine(absl::string_view line) {
  line = absl::StripTrailingAsciiWhitespace(line);
  const size_t blank = line.find_last_of(" \t");
  if (blank == absl::string_view::npos) return std::nullopt;
  const absl::string_view number = line.substr(blank + 1);
  FoldedLine folded = {line.substr(0, blank)};
  if (absl::SimpleAtoi(number, &folded.count)) return folded;

  // Scripts that scale their counts print "1.5" and "1e+06".
  double real = 0;
  if (number.find_first_not_of("0123456789.eE+-") != absl::string_view::npos ||
      !absl::SimpleAtod(number, &real) || std::fabs(real) >= 0x1p63) {
    return std::nullopt;
  }
  folded.count = static_cast<int64_t>(real);
  folded.fraction = real - std::trunc(real);
  return folded;
}

bool HasCalls(absl::string_view stack) {
  for (size_t at = 0; (at = stack.find(';', at)) != absl::string_view::npos;) {
    if (++at < stack.size() && stack[at] != ' ') return true;
  }
  return false;
}

RootKind KindOfRoot(absl::string_view stack) {
  stack = absl::StripAsciiWhitespace(stack);
  if (stack.empty()) return RootKind::kName;
  const std::string outside = WithEmptyBrackets(stack);
  const std::vector<absl::string_view> words = absl::StrSplit(outside, ' ', absl::SkipEmpty());
  const bool is_command = words.size() > 1 && (EndsPrompt(words[0]) || EndsPrompt(words[1]) ||
                                               absl::c_any_of(words, IsOption));
  if (is_command || stack.back() == ':' || stack.back() == '=' ||
      (words.size() > 1 && HasTimeOrDate(stack))) {
    return RootKind::kOther;
  }
  if (stack.find_first_not_of("0123456789+-*.,% \t") == absl::string_view::npos)
    return RootKind::kNumbers;
  // C++ has names such as "non-virtual thunk to A::f" and "unsigned long f()".
  const bool is_code = absl::StrContains(outside, "::") || absl::EndsWith(outside, "()");
  const auto plain_words = std::count_if(words.begin() + 1, words.end(), IsPlainWord);
  const bool is_sentence = plain_words >= 2 || absl::StrContains(outside, ", ");
  return is_sentence && !is_code ? RootKind::kSentence : RootKind::kName;
}

}  // namespace profconv::stacks
