#ifndef PROFCONV_SYMBOLIZE_DEMANGLE_SCOPE_NAMES_H_
#define PROFCONV_SYMBOLIZE_DEMANGLE_SCOPE_NAMES_H_

#include <cstdint>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace profconv {

// How the scopes in DWARF make the name of a C++ function that has no linkage name. Both back ends
// follow it.

inline absl::string_view WithoutTemplateArguments(absl::string_view name) {
  if (!absl::EndsWith(name, ">")) return name;
  int depth = 0;
  for (size_t at = name.size() - 1; at > 0; --at) {
    if (name[at] == '>') ++depth;
    if (name[at] == '<') --depth;
    if (depth > 0) continue;
    const absl::string_view bare = absl::StripTrailingAsciiWhitespace(name.substr(0, at));
    return bare == "operator" ? name : bare;  // "operator<=>" has no arguments.
  }
  return name;
}

// `name` in a namespace or class, which may have no name. `line` tells those apart.
inline std::string InScope(absl::string_view scope, bool is_namespace, uint64_t line,
                           absl::string_view name) {
  if (!scope.empty() && !absl::StartsWith(scope, "<lambda")) return absl::StrCat(scope, "::", name);
  if (is_namespace) return absl::StrCat("(anonymous namespace)::", name);
  const bool is_lambda = !scope.empty() || absl::StartsWith(name, "operator()");
  return absl::StrCat(is_lambda ? "{lambda:" : "{unnamed type:", line, "}::", name);
}

inline std::string InFunction(absl::string_view function, absl::string_view name) {
  return absl::StrCat(function,
                      function == "main" || absl::EndsWith(function, ")") ? "::" : "()::", name);
}

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_DEMANGLE_SCOPE_NAMES_H_
