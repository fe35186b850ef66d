#include "symbolize/demangle/java_names.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace profconv {
namespace {

constexpr size_t kNone = absl::string_view::npos;

// Whether `text` has only the characters of Java's identifiers and those of `more`.
bool IsMadeOfNames(absl::string_view text, absl::string_view more) {
  return !text.empty() && std::all_of(text.begin(), text.end(), [&](char c) {
    return absl::ascii_isalnum(c) || c == '_' || c == '$' || !absl::ascii_isascii(c) ||
           absl::StrContains(more, c);
  });
}

// "int a.B.f(long, a.C[])"
std::optional<JavaMethod> ParseDeclaration(absl::string_view text, DemangleStyle style) {
  const size_t space = text.find(' ');
  const size_t open = text.find('(');
  if (space == kNone || open == kNone || open < space || text.back() != ')') return std::nullopt;
  const absl::string_view name = text.substr(space + 1, open - space - 1);
  if (!IsMadeOfNames(text.substr(0, space), "./[]") || !IsMadeOfNames(name, "./<>+-") ||
      !absl::StrContains(name, '.')) {
    return std::nullopt;
  }
  return JavaMethod{text, std::string(style == DemangleStyle::kFull ? text : name)};
}

// Takes "(A.java:7)" off the end.
void ConsumePosition(absl::string_view& text, JavaMethod& method) {
  const size_t open = text.rfind('(');
  const size_t colon = text.rfind(':');
  if (open == kNone || colon == kNone || colon < open || text.back() != ')' ||
      !absl::SimpleAtoi(text.substr(colon + 1, text.size() - colon - 2), &method.line)) {
    return;
  }
  method.line = std::max<int64_t>(method.line, 0);
  method.file = text.substr(open + 1, colon - open - 1);
  text = text.substr(0, open);
}

// "La/B;::f(J)I". With a dotted class, "a.B::f"; in a chain, also a bare "B::f" or "B.f".
std::optional<JavaMethod> ParseAgentName(absl::string_view text, DemangleStyle style,
                                         bool is_in_chain) {
  JavaMethod method = {text};
  if (!absl::ConsumeSuffix(&text, "_[j]")) absl::ConsumeSuffix(&text, "_[i]");
  ConsumePosition(text, method);
  const absl::string_view signature = text.substr(std::min(text.find('('), text.size()));
  text.remove_suffix(signature.size());
  const bool is_descriptor = absl::StartsWith(text, "L") && absl::StrContains(text, ';');
  if (is_descriptor) text.remove_prefix(1);
  size_t end = is_descriptor ? text.find(';') : text.find("::");
  if (end == kNone && is_in_chain) end = text.rfind('.');
  if (end == kNone) return std::nullopt;
  const absl::string_view type = text.substr(0, end);
  absl::string_view name = absl::StripPrefix(text.substr(end), ";");
  if (!absl::ConsumePrefix(&name, "::")) absl::ConsumePrefix(&name, ".");
  const bool is_java = is_descriptor || is_in_chain || absl::StrContains(type, '.');
  if (!is_java || !IsMadeOfNames(type, "./+-") || !IsMadeOfNames(name, "<>-") ||
      name == "operator") {
    return std::nullopt;
  }
  method.name = absl::StrCat(absl::StrReplaceAll(type, {{"/", "."}}), ".", name,
                             style == DemangleStyle::kFull ? signature : "");
  return method;
}

std::vector<JavaMethod> ParseChain(absl::string_view text, absl::string_view separator,
                                   DemangleStyle style) {
  std::vector<JavaMethod> methods;
  const bool is_chain = absl::StrContains(text, separator);
  for (const absl::string_view part : absl::StrSplit(text, absl::ByString(separator))) {
    std::optional<JavaMethod> method = ParseDeclaration(part, style);
    if (!method) method = ParseAgentName(part, style, is_chain);
    if (!method) return {};
    methods.push_back(*std::move(method));
  }
  return methods;
}

}  // namespace

std::vector<JavaMethod> ParseJavaMethods(absl::string_view text, DemangleStyle style) {
  if (absl::StrContains(text, " in ")) return ParseChain(text, " in ", style);
  std::vector<JavaMethod> methods = ParseChain(text, "->", style);
  std::reverse(methods.begin(), methods.end());
  return methods;
}

}  // namespace profconv
