#include "symbolize/demangle/demangle.h"

#include <algorithm>
#include <cstdlib>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "llvm/Demangle/Demangle.h"
#include "symbolize/demangle/demangle_cpp.h"
#include "symbolize/demangle/demangle_d.h"
#include "symbolize/demangle/demangle_microsoft.h"
#include "symbolize/demangle/rust_name_size.h"

namespace profconv {
namespace {

// LLVM's parser recurses as deep as a symbol is long.
constexpr size_t kMaxSymbolSize = 16384;

// Drops Rust's generic arguments, "Vec<T>" and "f::<T>", but keeps "<Type as Trait>".
std::string WithoutGenerics(absl::string_view name) {
  std::string kept;
  int depth = 0;  // Inside arguments that are dropped.
  for (size_t i = 0; i < name.size(); ++i) {
    const char c = name[i];
    if (depth > 0) {
      if (c == '<') ++depth;
      if (c == '>' && name[i - 1] != '-') --depth;
      continue;
    }
    const bool follows_name =
        !kept.empty() && (absl::ascii_isalnum(kept.back()) || kept.back() == '_');
    const bool follows_path =
        absl::EndsWith(kept, "::") && !absl::StartsWith(name.substr(i), "<impl ");
    if (c != '<' || !(follows_name || follows_path)) {
      kept += c;
      continue;
    }
    if (follows_path) kept.resize(kept.size() - 2);
    depth = 1;
  }
  return kept;
}

// The character for "$LT$" or "$u20$", given without the dollars. 0 if there is none.
char RustEscape(absl::string_view code) {
  constexpr std::pair<absl::string_view, char> kEscapes[] = {{"SP", '@'}, {"BP", '*'}, {"RF", '&'},
                                                             {"LT", '<'}, {"GT", '>'}, {"LP", '('},
                                                             {"RP", ')'}, {"C", ','}};
  for (const auto& [name, character] : kEscapes) {
    if (code == name) return character;
  }
  uint32_t value = 0;
  const bool is_ascii =
      absl::ConsumePrefix(&code, "u") && absl::SimpleHexAtoi(code, &value) && value < 0x7f;
  return is_ascii ? static_cast<char>(value) : '\0';
}

void AppendRustPart(absl::string_view part, std::string& name) {
  if (absl::StartsWith(part, "_$")) part.remove_prefix(1);
  while (!part.empty()) {
    const size_t end = part[0] == '$' ? part.find('$', 1) : absl::string_view::npos;
    const char escaped =
        end == absl::string_view::npos ? '\0' : RustEscape(part.substr(1, end - 1));
    if (absl::ConsumePrefix(&part, "..")) {
      name += "::";
    } else {
      name += escaped != 0 ? escaped : part[0];
      part.remove_prefix(escaped != 0 ? end + 1 : 1);
    }
  }
}

// Rust's first mangling looks like a C++ name whose last part is "h" and 16 hex digits.
std::optional<std::string> DemangleLegacyRust(absl::string_view symbol, DemangleStyle style) {
  if (!absl::ConsumePrefix(&symbol, "_ZN") || !absl::StrContains(symbol, "17h"))
    return std::nullopt;
  std::string name;
  while (!symbol.empty() && absl::ascii_isdigit(symbol[0])) {
    const size_t digits = std::min(symbol.find_first_not_of("0123456789"), symbol.size());
    size_t size = 0;
    if (!absl::SimpleAtoi(symbol.substr(0, digits), &size) || size > symbol.size() - digits) break;
    const absl::string_view part = symbol.substr(digits, size);
    symbol.remove_prefix(digits + size);
    const bool is_hash = size == 17 && part[0] == 'h' && !name.empty() &&
                         std::all_of(part.begin() + 1, part.end(), absl::ascii_isxdigit);
    if (is_hash && (symbol == "E" || absl::StartsWith(symbol, "E."))) {
      if (style == DemangleStyle::kFull) return absl::StrCat(name, "::", part);
      return style == DemangleStyle::kShort ? WithoutGenerics(name) : name;
    }
    if (!name.empty()) name += "::";
    AppendRustPart(part, name);
  }
  return std::nullopt;
}

std::optional<std::string> DemangleRust(absl::string_view symbol, DemangleStyle style) {
  if (style != DemangleStyle::kFull) symbol = symbol.substr(0, symbol.find('.'));
  if (IsRustNameTooLarge(symbol)) return std::nullopt;
  char* text = llvm::rustDemangle({symbol.data(), symbol.size()});
  if (text == nullptr) return std::nullopt;
  std::string name = style == DemangleStyle::kShort ? WithoutGenerics(text) : text;
  std::free(text);
  return name;
}

// A module's procedure: "__MODULE_MOD_NAME" from gfortran, or "_QMMODULEPNAME" from flang. Both
// write the names in lower case.
std::optional<std::string> DemangleFortran(absl::string_view symbol, DemangleStyle style) {
  const bool is_flang = absl::ConsumePrefix(&symbol, "_QM");
  if (!is_flang && !absl::ConsumePrefix(&symbol, "__")) return std::nullopt;
  const absl::string_view separator = is_flang ? "P" : "_MOD_";
  const size_t at = symbol.find(separator);
  if (at == absl::string_view::npos) return std::nullopt;
  const absl::string_view module = symbol.substr(0, at);
  absl::string_view name = symbol.substr(at + separator.size());
  if (style != DemangleStyle::kFull) name = name.substr(0, name.find('.'));
  if (name.empty() || module.empty() ||
      std::any_of(module.begin(), module.end(), absl::ascii_isupper)) {
    return std::nullopt;
  }
  return absl::StrCat(module, "::", name);
}

// Consumes "$2b" or "$$2b". Where a '$' also parts names, only an operator's character is meant.
std::optional<char> TakeOcamlEscape(absl::string_view& text, bool dollar_parts_names) {
  absl::string_view rest = text;
  if (!absl::ConsumePrefix(&rest, "$")) return std::nullopt;
  absl::ConsumePrefix(&rest, "$");
  uint32_t value = 0;
  if (rest.size() < 2 || !absl::ascii_isxdigit(rest[0]) || !absl::ascii_isxdigit(rest[1]) ||
      !absl::SimpleHexAtoi(rest.substr(0, 2), &value) || value <= ' ' ||
      (dollar_parts_names && value >= 0x7f)) {
    return std::nullopt;
  }
  text = rest.substr(2);
  return static_cast<char>(value);
}

// "camlStdlib__List.map_482". Before OCaml 5.1 the dot is "__" too, and off Linux it may be '$'.
// The number stays, since nothing else tells the functions called "fun" or "loop" apart.
std::optional<std::string> DemangleOcaml(absl::string_view symbol) {
  if (symbol.empty() || !absl::ascii_isupper(symbol[0])) return std::nullopt;
  const bool has_dot = absl::StrContains(symbol, '.');
  std::string name;
  bool is_in_module = true;
  while (!symbol.empty()) {
    if (const std::optional<char> escaped = TakeOcamlEscape(symbol, !has_dot)) {
      name += *escaped;
    } else if (is_in_module && absl::ConsumePrefix(&symbol, "__")) {
      name += '.';
      is_in_module = !symbol.empty() && absl::ascii_isupper(symbol[0]);
    } else {
      const bool is_separator = symbol[0] == '.' || symbol[0] == '$';
      name += is_separator ? '.' : symbol[0];
      symbol.remove_prefix(1);
      if (is_separator) is_in_module = !symbol.empty() && absl::ascii_isupper(symbol[0]);
    }
  }
  return absl::StrContains(name, '.') ? std::optional(name) : std::nullopt;
}

std::optional<std::string> DemangleBare(absl::string_view symbol, DemangleStyle style) {
  if (absl::ConsumePrefix(&symbol, "caml")) return DemangleOcaml(symbol);
  if (absl::StartsWith(symbol, "_D")) return DemangleD(symbol);
  if (absl::StartsWith(symbol, "_R")) return DemangleRust(symbol, style);
  if (!absl::StartsWith(symbol, "_Z")) return DemangleFortran(symbol, style);
  std::optional<std::string> rust = DemangleLegacyRust(symbol, style);
  return rust ? std::move(rust) : DemangleCpp(symbol, style);
}

std::optional<std::string> DemangleOne(absl::string_view symbol, DemangleStyle style) {
  if (absl::StartsWith(symbol, "?")) return DemangleMicrosoft(symbol, style);
  const bool may_be_mangled = absl::StartsWith(symbol, "_") || absl::StartsWith(symbol, "caml");
  if (!may_be_mangled || symbol.size() > kMaxSymbolSize) return std::nullopt;
  const size_t suffix = std::min(symbol.find('@'), symbol.size());
  std::optional<std::string> name = DemangleBare(symbol.substr(0, suffix), style);
  if (name) absl::StrAppend(&*name, symbol.substr(suffix));
  return name;
}

std::optional<std::string> DemangleFolded(absl::string_view symbols, DemangleStyle style) {
  std::vector<std::string> names;
  bool has_mangled = false;
  for (const absl::string_view symbol : absl::StrSplit(symbols, absl::ByString(kFoldedSeparator))) {
    const std::optional<std::string> name = DemangleOne(symbol, style);
    has_mangled |= name.has_value();
    names.push_back(name.value_or(std::string(symbol)));
  }
  return has_mangled ? std::optional(absl::StrJoin(names, kFoldedSeparator)) : std::nullopt;
}

}  // namespace

std::optional<std::string> TryDemangle(absl::string_view symbol, DemangleStyle style) {
  if (style == DemangleStyle::kNone) return std::nullopt;
  return absl::StrContains(symbol, kFoldedSeparator) ? DemangleFolded(symbol, style)
                                                     : DemangleOne(symbol, style);
}

std::string Demangle(absl::string_view symbol, DemangleStyle style) {
  std::optional<std::string> name = TryDemangle(symbol, style);
  return name ? *std::move(name) : std::string(symbol);
}

}  // namespace profconv
