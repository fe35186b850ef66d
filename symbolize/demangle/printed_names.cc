#include "symbolize/demangle/printed_names.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace profconv {
namespace {

bool EndsInWord(absl::string_view text) {
  return !text.empty() && (absl::ascii_isalnum(text.back()) || text.back() == '_');
}

// The size of the bracketed group that `text` starts with, or 0 if it is not closed. Inside
// parentheses, '<' and '>' may be operators.
size_t GroupSize(absl::string_view text) {
  const char open = text[0];
  const char close = open == '(' ? ')' : open == '<' ? '>' : open == '[' ? ']' : '}';
  int depth = 0;
  int parentheses = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (open == '<') parentheses += (text[i] == '(') - (text[i] == ')');
    if (parentheses > 0) continue;
    depth += (text[i] == open) - (text[i] == close);
    if (depth == 0) return i + 1;
  }
  return 0;
}

// The size of the operator's name that `text` starts with, or 0.
size_t OperatorSize(absl::string_view text) {
  absl::string_view rest = text;
  if (!absl::ConsumePrefix(&rest, "operator") || rest.empty()) return 0;
  size_t size = 0;
  if (absl::StartsWith(rest, "()") || absl::StartsWith(rest, "[]")) {
    size = 2;
  } else if (absl::StartsWith(rest, " new") || absl::StartsWith(rest, " delete")) {
    size = rest.find_first_of("(<");
  } else if (rest[0] == ' ' || rest[0] == '"') {
    size = rest.find('(');  // A conversion or a literal.
  } else {
    // Template arguments follow at once, except after "operator<", which gets a space.
    size = rest.find_first_not_of(rest[0] == '<' ? "<=>" : "+-*/%^&|~!=>,");
  }
  return size == 0 ? 0 : text.size() - rest.size() + std::min(size, rest.size());
}

// The size of what `text` starts with if that is kept whole despite its spaces and brackets, or 0.
size_t VerbatimSize(absl::string_view text, bool follows_word) {
  if (absl::StartsWith(text, "[abi:")) return GroupSize(text);
  if (follows_word) return 0;
  for (const absl::string_view phrase : {"(anonymous namespace)", "non-virtual thunk to ",
                                         "virtual thunk to ", "TLS init function for "}) {
    if (absl::StartsWith(text, phrase)) return phrase.size();
  }
  return text[0] == '{' ? GroupSize(text) : OperatorSize(text);
}

void SkipQualifiers(absl::string_view& text) {
  for (const char* qualifier : {" const", " volatile", " &&", " &"}) {
    absl::ConsumePrefix(&text, qualifier);
  }
}

// A name from nm may end in its symbol's version and address: "f@@GLIBC_2.2<0000000000001180>".
absl::string_view WithoutSuffixes(absl::string_view name) {
  for (const size_t digits : {16, 8}) {
    if (name.size() < digits + 2) continue;
    const absl::string_view tail = name.substr(name.size() - digits - 2);
    if (tail.front() == '<' && tail.back() == '>' &&
        std::all_of(tail.begin() + 1, tail.end() - 1, absl::ascii_isxdigit)) {
      name.remove_suffix(tail.size());
      break;
    }
  }
  return name.substr(0, name.find("@@"));
}

bool EndsInOperatorKeyword(absl::string_view text) {
  return absl::ConsumeSuffix(&text, "operator") &&
         (text.empty() || text.back() == ':' || text.back() == ' ');
}

}  // namespace

std::string ShortenCppName(absl::string_view name, DemangleStyle style) {
  const bool is_cpp = absl::StrContains(name, "::") || absl::EndsWith(name, ")") ||
                      absl::StrContains(name, ") [clone ");
  if (!is_cpp || (style != DemangleStyle::kShort && style != DemangleStyle::kTemplates)) {
    return std::string(name);
  }
  std::string kept;
  for (absl::string_view rest = name; !rest.empty();) {
    size_t size = VerbatimSize(rest, EndsInWord(kept));
    const char first = rest[0];
    bool keeps = true;
    if (size == 0 && absl::StrContains("(<[{", first)) {
      size = GroupSize(rest);
      if (size == 0) return std::string(name);
      // Rust's "<Type as Trait>::f" starts with one that is no list of arguments.
      keeps = first == '<' && (style == DemangleStyle::kTemplates || kept.empty());
    } else if (size == 0) {
      size = 1;
      keeps = first != ' ';
    }
    if (keeps) absl::StrAppend(&kept, rest.substr(0, size));
    rest.remove_prefix(size);
    if (first == '(') SkipQualifiers(rest);
    const bool ends_return_type = first == ' ' && !rest.empty() && rest[0] != '[' && rest[0] != '<';
    if (ends_return_type) kept.clear();
  }
  return kept.empty() ? std::string(name) : kept;
}

std::vector<absl::string_view> SplitJoinedNames(absl::string_view text) {
  std::vector<absl::string_view> names;
  size_t start = 0;
  int parentheses = 0;
  for (size_t i = 0; i + 1 < text.size(); ++i) {
    parentheses += (text[i] == '(') - (text[i] == ')');
    if (text[i] != '-' || text[i + 1] != '-' || parentheses > 0) continue;
    const absl::string_view name = text.substr(start, i - start);
    if (EndsInOperatorKeyword(name)) {
      // Three dashes are operator- and a separator.
      const absl::string_view rest = text.substr(i);
      if (!absl::StartsWith(rest, "---") || absl::StartsWith(rest, "----")) ++i;
      continue;
    }
    names.push_back(WithoutSuffixes(name));
    start = ++i + 1;
  }
  names.push_back(WithoutSuffixes(text.substr(start)));
  return names;
}

}  // namespace profconv
