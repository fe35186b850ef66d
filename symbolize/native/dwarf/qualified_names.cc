#include "symbolize/native/dwarf/qualified_names.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "symbolize/demangle/demangle.h"
#include "symbolize/demangle/scope_names.h"

namespace profconv::dwarf {
namespace {

constexpr size_t kMaxParts = 32;
constexpr size_t kMaxRounds = 8;  // Of lambdas in lambdas.
constexpr size_t kMaxPartSize = 4096;

// An entry that another lies in.
struct Parent {
  uint64_t offset;
  uint16_t tag;
  absl::string_view name;
  uint64_t line;
};

using Place = std::pair<const Unit*, uint64_t>;
using Parents = std::vector<Parent>;  // Innermost first, up to and with the first function.

// Finds the parents of some ascending entries in one pass, which jumps over what holds none.
void FindParents(const Unit& unit, absl::Span<const uint64_t> offsets,
                 absl::flat_hash_map<Place, Parents>& found) {
  Parents open;
  Entry entry;
  for (ByteReader reader = unit.Reader(); !offsets.empty();) {
    const uint64_t offset = reader.position();
    for (; !offsets.empty() && offsets[0] <= offset; offsets.remove_prefix(1)) {
      Parents& parents = found[{&unit, offsets[0]}];
      for (size_t up = 1; up <= std::min(open.size(), kMaxParts) && offsets[0] == offset; ++up) {
        const Parent& parent = open[open.size() - up];
        if (IsNamedScope(parent.tag) || parent.tag == kTagSubprogram) parents.push_back(parent);
        if (parent.tag == kTagSubprogram) break;
      }
    }
    if (offsets.empty() || !unit.Read(reader, entry) || (entry.tag == 0 && open.empty())) return;
    if (entry.tag == 0) open.pop_back();
    if (!entry.has_children) continue;
    const EntryPlace sibling = unit.Follow(entry, kSibling);
    if (sibling.unit == &unit && sibling.offset >= reader.position() &&
        sibling.offset <= offsets[0]) {
      reader.Seek(sibling.offset);
    } else {
      open.push_back({offset, entry.tag, unit.Text(entry, kName), entry.Number(kDeclLine)});
    }
  }
}

class Qualifier {
 public:
  explicit Qualifier(DemangleStyle style) : style_(style) {}

  // Each round finds the parents of the functions that the round before found as parents.
  void Prepare(std::vector<EntryPlace> wanted) {
    for (size_t round = 0; round < kMaxRounds && !wanted.empty(); ++round) {
      std::map<const Unit*, std::vector<uint64_t>> by_unit;
      for (const EntryPlace& place : std::exchange(wanted, {})) {
        if (!parents_.contains({place.unit, place.offset}))
          by_unit[place.unit].push_back(place.offset);
      }
      for (auto& [unit, offsets] : by_unit) {
        std::sort(offsets.begin(), offsets.end());
        offsets.erase(std::unique(offsets.begin(), offsets.end()), offsets.end());
        FindParents(*unit, offsets, parents_);
        for (const uint64_t offset : offsets) {
          const Parents& parents = parents_[{unit, offset}];
          if (parents.empty() || parents.back().tag != kTagSubprogram) continue;
          const Scope function = DescribeFunction({unit, parents.back().offset});
          if (function.declaration.unit != nullptr) wanted.push_back(function.declaration);
        }
      }
    }
  }

  std::string NameOf(const Scope& function, size_t round = 0) const {
    if (function.declaration.unit == nullptr) return Demangle(function.name, style_);
    std::string name(Part(function.name));
    const auto found = parents_.find({function.declaration.unit, function.declaration.offset});
    if (found == parents_.end() || round == kMaxRounds) return name;
    for (const Parent& parent : found->second) {
      if (parent.tag == kTagSubprogram) {
        name = InFunction(
            NameOf(DescribeFunction({function.declaration.unit, parent.offset}), round + 1), name);
      } else {
        name = InScope(Part(parent.name), parent.tag == kTagNamespace,
                       parent.line != 0 ? parent.line : function.start_line, name);
      }
    }
    return name;
  }

 private:
  absl::string_view Part(absl::string_view name) const {
    return (style_ == DemangleStyle::kShort ? WithoutTemplateArguments(name) : name)
        .substr(0, kMaxPartSize);
  }

  DemangleStyle style_;
  absl::flat_hash_map<Place, Parents> parents_;
};

}  // namespace

std::vector<std::string> QualifiedNames(absl::Span<const Scope> scopes, DemangleStyle style) {
  const auto is_bare = [](const Scope& scope) {
    return scope.declaration.unit != nullptr && !scope.name.empty();
  };
  std::vector<EntryPlace> wanted;
  for (const Scope& scope : scopes) {
    if (is_bare(scope)) wanted.push_back(scope.declaration);
  }
  if (wanted.empty()) return {};
  Qualifier qualifier(style);
  qualifier.Prepare(std::move(wanted));
  std::vector<std::string> names(scopes.size());
  for (size_t i = 0; i < scopes.size(); ++i) {
    if (is_bare(scopes[i])) names[i] = qualifier.NameOf(scopes[i]);
  }
  return names;
}

}  // namespace profconv::dwarf
