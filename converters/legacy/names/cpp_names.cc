#include "converters/legacy/names/cpp_names.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace profconv::legacy {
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

bool IsName(absl::string_view name) {
  return !name.empty() && !absl::StartsWith(name, "0x") && name != "??" && name != "(unknown)";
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

void NameLocation(Conversion& conversion, LocationId id,
                  absl::Span<const absl::string_view> names) {
  LocationTable& locations = conversion.profile.locations;
  if (!locations.lines(id).empty()) return;
  std::vector<Line> lines;
  for (const absl::string_view name : names) {
    if (!IsName(name)) continue;
    lines.push_back(
        conversion.draft.MakeLine(ShortenCppName(name, conversion.options.demangle), name));
  }
  locations.SetLines(id, lines);
}

}  // namespace profconv::legacy
