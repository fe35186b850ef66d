#include "symbolize/demangle/demangle_microsoft.h"

#include <algorithm>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "llvm/Demangle/MicrosoftDemangle.h"
#include "llvm/Demangle/MicrosoftDemangleNodes.h"

namespace profconv {
namespace {

namespace microsoft = llvm::ms_demangle;

// Compilers put a hash in the place of a longer symbol.
constexpr size_t kMaxSymbolSize = 4096;
constexpr int kMaxNesting = 16;  // Of functions inside functions.

constexpr auto kPlain = static_cast<microsoft::OutputFlags>(
    microsoft::OF_NoCallingConvention | microsoft::OF_NoTagSpecifier |
    microsoft::OF_NoAccessSpecifier | microsoft::OF_NoMemberType);

// Where `wanted` is first found outside all brackets and quotes, or the size of the text.
size_t FindOutside(absl::string_view text, absl::string_view wanted) {
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const absl::string_view rest = text.substr(at);
    if (depth == 0 && absl::StartsWith(rest, wanted)) return at;
    const bool starts_word = at == 0 || text[at - 1] == ':';
    if (starts_word && absl::StartsWith(rest, "operator")) {
      at += std::min(rest.find_first_not_of("<>=-", 8), rest.size()) - 1;
      if (absl::StartsWith(rest, "operator()")) at += 2;
      continue;
    }
    depth += absl::StrContains("<(`", text[at]) ? 1 : absl::StrContains(">)'", text[at]) ? -1 : 0;
  }
  return text.size();
}

std::string Qualified(absl::string_view text, DemangleStyle style, int depth);

// "`public: void __cdecl A::f(int) const'" is the scope "A::f()".
std::string EnclosingFunction(absl::string_view quoted, DemangleStyle style, int depth) {
  absl::string_view text = quoted.substr(1, quoted.size() - 2);
  // The name follows the calling convention, which a function with C linkage lacks.
  const size_t convention = std::min(FindOutside(text, "__cdecl "), FindOutside(text, "call "));
  if (convention < text.size()) text.remove_prefix(text.find(' ', convention) + 1);
  absl::ConsumePrefix(&text, "extern \"C\" ");
  return Qualified(text.substr(0, FindOutside(text, "(")), style, depth + 1) + "()";
}

// One part of a qualified name, as it is spelled for other compilers.
std::string Part(absl::string_view text, DemangleStyle style) {
  if (text == "`anonymous namespace'") return "(anonymous namespace)";
  if (absl::ConsumePrefix(&text, "<lambda_")) {
    return absl::StrCat("{lambda#", absl::StripSuffix(text, ">"), "}");
  }
  const bool has_arguments = style == DemangleStyle::kShort && !absl::StartsWith(text, "<");
  return std::string(has_arguments ? text.substr(0, FindOutside(text, "<")) : text);
}

// LLVM's tree has the function around a local name, and any name that comes twice, only as text.
// So the short styles are made from the text: "`void f(int)'::`1'::<lambda_1>::operator()".
std::string Qualified(absl::string_view text, DemangleStyle style, int depth) {
  const auto is_block = [](absl::string_view rest) {
    return rest.size() > 3 && absl::StartsWith(rest, "::`") && absl::ascii_isdigit(rest[3]);
  };
  std::string name;
  while (true) {
    const absl::string_view part = text.substr(0, FindOutside(text, "::"));
    text.remove_prefix(part.size());
    if (is_block(text) && part.size() > 2 && depth < kMaxNesting) {
      name += EnclosingFunction(part, style, depth);
      text.remove_prefix(std::min(text.find("::", 2), text.size()));
    } else {
      name += Part(part, style);
    }
    if (!absl::ConsumePrefix(&text, "::")) return name;
    name += "::";
  }
}

}  // namespace

std::optional<std::string> DemangleMicrosoft(absl::string_view symbol, DemangleStyle style) {
  if (symbol.size() > kMaxSymbolSize) return std::nullopt;
  std::string_view rest(symbol.data(), symbol.size());
  microsoft::Demangler parser;
  const microsoft::SymbolNode* tree = parser.parse(rest);
  if (parser.Error || tree == nullptr || !rest.empty() || tree->Name == nullptr ||
      tree->kind() == microsoft::NodeKind::Md5Symbol) {
    return std::nullopt;
  }
  if (style == DemangleStyle::kFull) return tree->toString(kPlain);
  // "operator<" and its arguments cannot be told apart in the text.
  if (style == DemangleStyle::kShort) {
    tree->Name->getUnqualifiedIdentifier()->TemplateParams = nullptr;
  }
  return Qualified(tree->Name->toString(kPlain), style, 0);
}

}  // namespace profconv
