#include "symbolize/native/dwarf/scopes.h"

#include <algorithm>
#include <utility>

#include "symbolize/native/dwarf/constants.h"

namespace profconv::dwarf {
namespace {

// A concrete function refers to its abstract one, and that to its declaration. With link-time
// optimization there may be another step or two.
constexpr int kMaxReferences = 8;

void Describe(EntryPlace place, const Entry& concrete, Scope& scope) {
  const Unit* holder = place.unit;
  Entry entry = concrete;
  absl::string_view linkage_name;
  for (int step = 0; step < kMaxReferences; ++step) {
    if (linkage_name.empty()) linkage_name = holder->Text(entry, kLinkageName);
    if (linkage_name.empty() && scope.name.empty()) scope.name = holder->Text(entry, kName);
    scope.declaration = place;
    if (scope.start_line == 0) scope.start_line = entry.Number(kDeclLine);
    if (!linkage_name.empty() && scope.start_line != 0) break;
    const EntryPlace next =
        holder->Follow(entry, entry.Has(kAbstractOrigin) ? kAbstractOrigin : kSpecification);
    if (next.unit == nullptr) break;
    place = next;
    holder = next.unit;
    ByteReader reader = holder->Reader(next.offset);
    if (!holder->Read(reader, entry) || entry.tag != kTagSubprogram) break;
  }
  if (linkage_name.empty()) return;
  scope.name = linkage_name;
  scope.declaration = {};
}

bool IsType(uint16_t tag) {
  return tag == kTagClass || tag == kTagStructure || tag == kTagUnion || tag == kTagEnumeration;
}

// gold moves a discarded section to 0 and leaves its functions at their offsets, where they may lie
// over live code. Below that section's size, a function must fit one of the unit's live sections.
class Sieve {
 public:
  Sieve(const Unit& unit, absl::Span<const ElfAddress> addresses)
      : doubtful_until_(unit.LargestDiscarded()) {
    if (addresses.empty() || addresses.front() >= doubtful_until_) {
      doubtful_until_ = ElfAddress();
      return;
    }
    unit.ForEachRange(unit.root(), [&](ElfAddress start, ElfAddress limit) {
      if (start < doubtful_until_) live_.emplace_back(start, limit);
    });
    std::sort(live_.begin(), live_.end());
  }

  bool has_doubts() const { return doubtful_until_ != ElfAddress(); }

  // A function that fills its section is surer than one that lies inside it.
  bool Passes(ElfAddress start, ElfAddress limit, bool must_fill) const {
    if (limit > doubtful_until_) return true;
    const auto after = std::partition_point(live_.begin(), live_.end(),
                                            [&](const auto& live) { return live.first <= start; });
    if (after == live_.begin()) return false;
    return must_fill ? after[-1] == std::pair(start, limit) : limit <= after[-1].second;
  }

 private:
  ElfAddress doubtful_until_;
  std::vector<std::pair<ElfAddress, ElfAddress>> live_;
};

class Walk {
 public:
  Walk(const Unit& unit, absl::Span<const ElfAddress> addresses)
      : unit_(unit), addresses_(addresses), sieve_(unit, addresses), unclaimed_(addresses.size()) {
    scopes_.innermost.assign(addresses.size(), Scope::kNone);
  }

  // Types and functions that are not hit make up nearly all of a unit, so the first pass jumps over
  // them. The second is for the code that GCC describes inside them: lambdas and nested functions.
  // It also takes the functions that the sieve is less sure of.
  Scopes Run() && {
    const bool has_left_out = Pass() || sieve_.has_doubts();
    is_first_pass_ = false;
    if (has_left_out && unclaimed_ > 0 && !scopes_.is_damaged) Pass();
    return std::move(scopes_);
  }

 private:
  // Gives whether it jumped over anything.
  bool Pass() {
    bool has_jumped = false;
    std::vector<uint32_t> enclosing;  // For each open entry, the scope that it is in.
    size_t open_in_scope = 0;
    ByteReader reader = unit_.Reader();
    Entry entry;
    while (!reader.empty() && (unclaimed_ > 0 || open_in_scope > 0)) {
      offset_ = reader.position();
      if (!unit_.Read(reader, entry)) {
        scopes_.is_damaged = true;
        break;
      }
      if (entry.tag == 0) {
        if (enclosing.size() <= 1) break;
        open_in_scope -= enclosing.back() != Scope::kNone ? 1 : 0;
        enclosing.pop_back();
        continue;
      }
      uint32_t scope = enclosing.empty() ? Scope::kNone : enclosing.back();
      const bool is_code = entry.tag == kTagSubprogram || entry.tag == kTagInlinedSubroutine;
      if (entry.tag == kTagSubprogram) {
        scope = Claim(entry, Scope::kNone);
      } else if (is_code && scope != Scope::kNone) {
        scope = Claim(entry, scope);
      }
      if (!entry.has_children) continue;
      const bool is_dull = is_code ? scope == Scope::kNone : IsType(entry.tag);
      if (is_first_pass_ && is_dull && JumpToSibling(entry, reader)) {
        has_jumped = true;
        continue;
      }
      enclosing.push_back(scope);
      open_in_scope += scope != Scope::kNone ? 1 : 0;
    }
    return has_jumped;
  }

  bool JumpToSibling(const Entry& entry, ByteReader& reader) const {
    const EntryPlace sibling = unit_.Follow(entry, kSibling);
    if (sibling.unit != &unit_ || sibling.offset < reader.position()) return false;
    reader.Seek(sibling.offset);
    return true;
  }

  // Makes a scope of the entry if it holds addresses that so far belong to `caller`.
  uint32_t Claim(const Entry& entry, uint32_t caller) {
    if (!entry.Has(kLowPc) && !entry.Has(kRanges)) return Scope::kNone;
    const auto index = static_cast<uint32_t>(scopes_.list.size());
    size_t claimed = 0;
    unit_.ForEachRange(entry, [&](ElfAddress start, ElfAddress limit) {
      if (caller == Scope::kNone && !sieve_.Passes(start, limit, is_first_pass_)) return;
      size_t i = std::lower_bound(addresses_.begin(), addresses_.end(), start) - addresses_.begin();
      for (; i < addresses_.size() && addresses_[i] < limit; ++i) {
        uint32_t& innermost = scopes_.innermost[i];
        // Of inlined siblings that overlap, the later wins, as it does in other symbolizers.
        const bool is_free = caller == Scope::kNone ? innermost == caller
                                                    : innermost >= caller && innermost <= index;
        if (!is_free) continue;
        innermost = index;
        ++claimed;
      }
    });
    if (claimed == 0) return Scope::kNone;
    if (caller == Scope::kNone) unclaimed_ -= claimed;
    Scope& scope = scopes_.list.emplace_back();
    Describe({&unit_, offset_}, entry, scope);
    scope.caller = caller;
    if (entry.Has(kCallFile)) scope.call.file = entry.Number(kCallFile);
    scope.call.line = entry.Number(kCallLine);
    scope.call.column = entry.Number(kCallColumn);
    return index;
  }

  const Unit& unit_;
  absl::Span<const ElfAddress> addresses_;
  const Sieve sieve_;
  bool is_first_pass_ = true;
  uint64_t offset_ = 0;  // Of the present entry.
  size_t unclaimed_;     // Addresses in no function yet.
  Scopes scopes_;
};

}  // namespace

Scope DescribeFunction(EntryPlace place) {
  Scope scope;
  Entry entry;
  ByteReader reader = place.unit->Reader(place.offset);
  if (place.unit->Read(reader, entry)) Describe(place, entry, scope);
  return scope;
}

Scopes FindScopes(const Unit& unit, absl::Span<const ElfAddress> addresses) {
  return Walk(unit, addresses).Run();
}

}  // namespace profconv::dwarf
