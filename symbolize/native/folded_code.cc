#include "symbolize/native/folded_code.h"

#include <algorithm>
#include <map>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "symbolize/demangle/demangle.h"

namespace profconv {
namespace {

// Rust and C++ can have thousands at one address.
constexpr size_t kMostListed = 4;
constexpr size_t kMostCompared = 64;

// Without what compilers append, as in "f.isra.0", and without leading underscores.
absl::string_view Stem(absl::string_view name) {
  name.remove_prefix(std::min(name.find_first_not_of('_'), name.size()));
  return name.substr(0, name.find('.'));
}

}  // namespace

bool MayHaveFoldedCode(const ElfFile& file) {
  if (file.FindSection(".note.gnu.gold-version") != nullptr) return true;
  const ElfFile::Section* comment = file.FindSection(".comment");
  return comment != nullptr &&
         (absl::StrContains(comment->bytes, "LLD") || absl::StrContains(comment->bytes, "mold"));
}

std::string FoldedName(absl::Span<const SymbolMatcher::Alias> aliases, bool linker_folds) {
  std::vector<SymbolMatcher::Alias> sorted(aliases.begin(), aliases.end());
  std::sort(sorted.begin(), sorted.end(), [](const auto& a, const auto& b) {
    return std::pair(a.name.size(), a.name) < std::pair(b.name.size(), b.name);
  });
  // A compiler folds only what no other file can take the address of.
  bool may_be_folded = linker_folds;
  bool has_local = false;
  bool has_inner_name = false;
  std::map<std::string, absl::string_view> functions;  // A symbol for each short name.
  std::vector<absl::string_view> stems;
  for (const auto& [name, is_local] : sorted) {
    if (std::optional<std::string> readable = TryDemangle(name, DemangleStyle::kShort)) {
      may_be_folded = true;
      functions.emplace(*std::move(readable), name);
      continue;
    }
    // A C library's inner names start with an underscore, and mostly hold the outer one.
    const auto is_part = [stem = Stem(name)](absl::string_view other) {
      return absl::StrContains(stem, other) || absl::StrContains(other, stem);
    };
    has_inner_name |= absl::StartsWith(name, "_");
    if (absl::StartsWith(name, "_") || std::any_of(stems.begin(), stems.end(), is_part)) continue;
    if (stems.size() < kMostCompared) stems.push_back(Stem(name));
    has_local |= is_local;
    functions.emplace(name, name);
  }
  may_be_folded |= has_local && !has_inner_name;
  if (!may_be_folded || functions.size() < 2) return "";
  std::vector<std::string> listed;
  for (const auto& [readable, symbol] : functions) {
    if (listed.size() < kMostListed) listed.emplace_back(symbol);
  }
  if (functions.size() > listed.size()) {
    listed.push_back(absl::StrCat(functions.size() - listed.size(), " more"));
  }
  return absl::StrJoin(listed, kFoldedSeparator);
}

}  // namespace profconv
