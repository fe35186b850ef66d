#include "symbolize/native/elf/symbols.h"

#include <elf.h>

#include <algorithm>
#include <tuple>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

namespace profconv {
namespace {

// Not names of code: Arm's and RISC-V's "$x" markers, and the assembler's own labels.
bool IsMarker(absl::string_view name) {
  return name.empty() || name[0] == '$' || absl::StartsWith(name, ".L") ||
         absl::StartsWith(name, ".annobin");
}

}  // namespace

bool AreVariants(absl::string_view a, absl::string_view b) {
  if (a.size() != b.size() || a == b || !absl::StartsWith(a, "_Z")) return false;
  const size_t at = std::mismatch(a.begin(), a.end(), b.begin()).first - a.begin();
  return at > 2 && (a[at - 1] == 'C' || a[at - 1] == 'D') && absl::ascii_isdigit(a[at]) &&
         absl::ascii_isdigit(b[at]) && a.substr(at + 1) == b.substr(at + 1);
}

SymbolTable::SymbolTable(const ElfFile& file, const ElfFile::Section& table)
    : file_(file),
      entries_(table.bytes),
      entry_size_(file.is_64_bit() ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym)),
      order_(file.order()) {
  if (table.link < file.sections().size()) strings_ = file.sections()[table.link].bytes;
}

ElfSymbol SymbolTable::operator[](size_t index) const {
  const char* at = entries_.data() + index * entry_size_;
  const bool is_wide = entry_size_ == sizeof(Elf64_Sym);
  const auto info = static_cast<uint8_t>(at[is_wide ? 4 : 12]);
  ElfSymbol symbol;
  symbol.name = Load<uint32_t>(at, order_);
  symbol.type = ELF64_ST_TYPE(info);
  symbol.binding = ELF64_ST_BIND(info);
  symbol.section = Load<uint16_t>(at + (is_wide ? 6 : 14), order_);
  symbol.value = is_wide ? Load<uint64_t>(at + 8, order_) : Load<uint32_t>(at + 4, order_);
  symbol.size = is_wide ? Load<uint64_t>(at + 16, order_) : Load<uint32_t>(at + 8, order_);
  if (file_.type() == ET_REL && symbol.section < file_.sections().size()) {
    symbol.value += file_.sections()[symbol.section].address.value();
  }
  return symbol;
}

absl::string_view SymbolMatcher::Candidate::Name() const {
  const absl::string_view text = StringAt(strings, name);
  return text.substr(0, text.find('@'));
}

bool SymbolMatcher::Candidate::Beats(const Candidate& other) const {
  if (!other.exists || start != other.start) return !other.exists || start > other.start;
  // Of aliases, the one that callers write: "malloc", not "__libc_malloc" or "__GI___libc_malloc".
  const auto rank = [](const Candidate& symbol) {
    const absl::string_view text = symbol.Name();
    const absl::string_view whole = StringAt(symbol.strings, symbol.name);
    const bool is_old_version = whole.size() > text.size() && !absl::StrContains(whole, "@@");
    return std::tuple(symbol.binding == STB_LOCAL, is_old_version, absl::StartsWith(text, "__GI_"),
                      text.find_first_not_of('_'), symbol.binding == STB_WEAK, text.size());
  };
  const auto own = rank(*this);
  const auto others = rank(other);
  if (own != others) return own < others;
  // Of the variants of a constructor, other symbolizers give the last in the table.
  return AreVariants(Name(), other.Name()) ? strings.data() == other.strings.data()
                                           : Name() < other.Name();
}

SymbolMatcher::SymbolMatcher(absl::Span<const ElfAddress> addresses)
    : addresses_(addresses), covering_(addresses.size()), nearest_(addresses.size()) {
  if (addresses.empty()) return;
  const uint64_t span = addresses.back() - addresses.front();
  while (span >> bucket_shift_ > addresses.size()) ++bucket_shift_;
  for (size_t i = 0; i < addresses.size(); ++i) {
    first_in_bucket_.resize(((addresses[i] - addresses.front()) >> bucket_shift_) + 1, i);
  }
  first_in_bucket_.push_back(addresses.size());
}

size_t SymbolMatcher::FirstAtOrAfter(ElfAddress address) const {
  if (addresses_.empty() || address > addresses_.back()) return addresses_.size();
  if (address <= addresses_.front()) return 0;
  const size_t bucket = (address - addresses_.front()) >> bucket_shift_;
  return std::lower_bound(addresses_.begin() + first_in_bucket_[bucket],
                          addresses_.begin() + first_in_bucket_[bucket + 1], address) -
         addresses_.begin();
}

void SymbolMatcher::Cover(const Candidate& candidate, size_t first) {
  Candidate rival;
  Candidate winner = candidate;
  for (size_t i = first; i < addresses_.size() && addresses_[i] - candidate.start < candidate.size;
       ++i) {
    if (!covering_[i].IsSameEntry(rival)) {
      rival = covering_[i];
      winner = candidate.Beats(rival) ? candidate : rival;
      if (rival.exists && rival.start == candidate.start) {
        winner.has_aliases = rival.has_aliases || rival.Name() != candidate.Name();
      }
    }
    covering_[i] = winner;
  }
}

void SymbolMatcher::Add(const ElfFile& file) {
  // MiniDebugInfo aside, which is a file of its own, a full table has all the dynamic symbols.
  const ElfFile::Section* table = file.FindSectionOfType(SHT_SYMTAB);
  if (table != nullptr) AddTable(file, *table);
  const ElfFile::Section* dynamic = file.FindSectionOfType(SHT_DYNSYM);
  if (dynamic != nullptr && (table == nullptr || table->size < dynamic->size)) {
    AddTable(file, *dynamic);
  }
}

void SymbolMatcher::AddTable(const ElfFile& file, const ElfFile::Section& table) {
  tables_.emplace_back(&file, &table);
  const SymbolTable symbols(file, table);
  for (size_t i = 0, count = symbols.size(); i < count; ++i) {
    const ElfSymbol symbol = symbols[i];
    const bool is_function = symbol.type == STT_FUNC || symbol.type == STT_GNU_IFUNC;
    if (symbol.section == SHN_UNDEF || symbol.section >= file.sections().size()) {
      continue;
    }
    const ElfFile::Section& section = file.sections()[symbol.section];
    if (!is_function && (symbol.type != STT_NOTYPE || !section.is_code())) continue;
    const bool is_thumb = is_function && file.machine() == EM_ARM;
    const ElfAddress start(is_thumb ? symbol.value & ~uint64_t{1} : symbol.value);
    size_t at = FirstAtOrAfter(start);
    if (at == addresses_.size()) continue;
    if (!is_function && IsMarker(StringAt(symbols.strings(), symbol.name))) continue;

    Candidate candidate = {start,       symbol.size,    symbols.strings(),
                           symbol.name, symbol.binding, true};
    Cover(candidate, at);
    // Any symbol ends the label before it. Between dynamic symbols lie unknown static functions.
    const bool is_label = symbol.size == 0 && table.type == SHT_SYMTAB && section.Contains(start);
    candidate.size = is_label ? section.size - (start - section.address) : 0;
    Candidate& nearest = nearest_[at];
    if (!nearest.exists || start > nearest.start ||
        (start == nearest.start && nearest.size != 0 && (!is_label || candidate.Beats(nearest)))) {
      nearest = candidate;
    }
  }
}

std::vector<SymbolMatcher::Match> SymbolMatcher::Matches() const {
  std::vector<Match> matches(addresses_.size());
  const Candidate* nearest = nullptr;
  const Candidate* previous = nullptr;
  for (size_t i = 0; i < matches.size(); ++i) {
    if (nearest_[i].exists) nearest = &nearest_[i];
    const Candidate* best = covering_[i].exists ? &covering_[i] : nullptr;
    if (best == nullptr && nearest != nullptr && addresses_[i] - nearest->start < nearest->size) {
      best = nearest;
    }
    if (best != nullptr) {
      const bool is_same = previous != nullptr && previous->IsSameEntry(*best);
      matches[i] = {is_same ? matches[i - 1].name : best->Name(), best->start, best == nearest,
                    best->has_aliases, best->size};
    }
    previous = best;
  }
  return matches;
}

void SymbolMatcher::FindAliases(Aliases& by_start) const {
  if (by_start.empty()) return;
  for (const auto& [file, table] : tables_) {
    const SymbolTable symbols(*file, *table);
    for (size_t i = 0, count = symbols.size(); i < count; ++i) {
      const ElfSymbol symbol = symbols[i];
      if (symbol.type != STT_FUNC || symbol.section == SHN_UNDEF || symbol.size == 0) continue;
      const auto found = by_start.find(ElfAddress(symbol.value));
      if (found == by_start.end()) continue;
      const absl::string_view name = StringAt(symbols.strings(), symbol.name);
      found->second.push_back({name.substr(0, name.find('@')), symbol.binding == STB_LOCAL});
    }
  }
}

std::optional<ElfAddress> FindSymbol(const ElfFile& file, absl::string_view name) {
  const ElfFile::Section* table = file.FindSectionOfType(SHT_SYMTAB);
  if (table == nullptr) return std::nullopt;
  const SymbolTable symbols(file, *table);
  for (size_t i = 0; i < symbols.size(); ++i) {
    const ElfSymbol symbol = symbols[i];
    if (symbol.section != SHN_UNDEF && StringAt(symbols.strings(), symbol.name) == name) {
      return ElfAddress(symbol.value);
    }
  }
  return std::nullopt;
}

}  // namespace profconv
