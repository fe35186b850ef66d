#include "profile/filter/names/tidy_name.h"

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace profconv {
namespace {

// V8 writes "JS:*parse /a/app.js:10:3". The sign is the tier, and versions differ in the word.
constexpr absl::string_view kV8Tier =
    R"((?:JS|LazyCompile|Function|InterpretedFunction|Script|Eval):(?:[~^+*]'?)?)";
// Both a name and a path may have blanks. A path is known by how it starts, or else has none.
constexpr absl::string_view kV8Place =
    R"((.*?) ((?:/|[A-Za-z]:\\|[a-z]+://).*?|\S*?):(\d+)(?::\d+)?)";

constexpr absl::string_view kOtherPlaces[] = {
    R"(py::([^:]+):(.+)())",                                              // CPython's perf map.
    R"re((.+?) \((.+\.(?:py[xiw]?|c|cc|cpp|h|rs)|<.+>)(?::(\d+))?\))re",  // py-spy.
    R"((.+?) - (.+\.rb):(\d+))",                                          // rbspy.
};

constexpr std::pair<absl::string_view, absl::string_view> kReplacements[] = {
    // The JVM's lambdas and other hidden classes, proxies and accessors.
    {R"(\$\$Lambda(?:\$\d+)?(?:[/.+_](?:0x[0-9a-f]+|\d+))*)", "$$Lambda"},
    {R"((\w)[/.+]0x[0-9a-f]{16}(?:[/.]\d+)?\b)", R"(\1)"},
    {R"((\$Proxy|Generated(?:Method|Constructor|SerializationConstructor)Accessor)\d+)", R"(\1)"},
    {R"((CGLIB)\$\$[0-9a-f]+)", R"(\1)"},
    // The tiers of async-profiler, and of .NET.
    {R"((.)_\[[ji01]\]$)", R"(\1)"},
    {R"(\)\[(?:QuickJitted|Optimized\w*|Instrumented\w*|MinOptJitted|PreJIT|ReadyToRun)\]$)", ")"},
    // Rust's hash of a symbol, and MSVC's of a lambda.
    {R"((.)::h[0-9a-f]{16}\b)", R"(\1)"},
    {R"(<lambda_[0-9a-f]{32}>)", "<lambda>"},
};

// As GCC and LLVM add them to a symbol, and as the demanglers of each show them.
std::string CloneExpression() {
  constexpr absl::string_view kSuffixes =
      R"((?:\.(?:(?:constprop|isra|part|lto_priv|llvm|__uniq|specialized|clone)\.\d+|cold|localalias)(?:\.\d+)*)+)";
  return absl::StrCat("(.)(?:", kSuffixes, R"(| \[clone )", kSuffixes, R"(\]| \()", kSuffixes,
                      R"(\))+$)");
}

}  // namespace

NameTidier::NameTidier()
    : clone_(Pattern::Constant(CloneExpression())),
      dotted_language_(Pattern::Constant(R"(\.(?:go|java|kt|scala|cs|py|rb|[cm]?js|ts)$)")) {
  places_.push_back(Pattern::Constant(absl::StrCat(kV8Tier, kV8Place)));
  places_.push_back(Pattern::Constant(absl::StrCat(kV8Tier, "([^:].*?) ?()()")));
  for (const absl::string_view place : kOtherPlaces) places_.push_back(Pattern::Constant(place));
  for (const auto& [expression, text] : kReplacements) {
    replacements_.emplace_back(Pattern::Constant(expression), text);
  }
}

TidyName NameTidier::Tidy(absl::string_view name, bool may_be_clone) const {
  TidyName tidy = {std::string(name)};
  for (const Pattern& place : places_) {
    const auto groups = place.Groups(name);
    if (!groups) continue;
    tidy = {std::string((*groups)[0]), std::string((*groups)[1])};
    if (!absl::SimpleAtoi((*groups)[2], &tidy.line)) tidy.line = 0;
    if (tidy.name.empty()) tidy.name = "(anonymous)";
    may_be_clone &= MayHaveClones(tidy.file);
    break;
  }
  if (may_be_clone) clone_.Replace(R"(\1)", tidy.name);
  for (const auto& [pattern, text] : replacements_) pattern.Replace(text, tidy.name);
  return tidy;
}

}  // namespace profconv
