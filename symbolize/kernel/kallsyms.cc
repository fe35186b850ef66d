#include "symbolize/kernel/kallsyms.h"

#include <algorithm>
#include <charconv>
#include <tuple>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

namespace profconv {
namespace {

constexpr uint64_t kPage = 4096;

bool IsCode(char type) { return type == 't' || type == 'T' || type == 'w' || type == 'W'; }

bool EndsCode(absl::string_view name) {
  return name == "_etext" || name == "_einittext" || name == "__etext";
}

}  // namespace

Kallsyms::Kallsyms(std::string text) : text_(std::move(text)) {
  absl::string_view rest = absl::string_view(text_).substr(0, UINT32_MAX);
  entries_.reserve(rest.size() / 36);
  while (!rest.empty()) {
    const size_t size = std::min(rest.find('\n'), rest.size());
    AddLine(absl::StripAsciiWhitespace(rest.substr(0, size)));
    rest.remove_prefix(std::min(size + 1, rest.size()));
  }
  DropWhatWasCut(!text_.empty() && !absl::ascii_isspace(text_.back()));
  const auto by_address = [](const Entry& a, const Entry& b) { return a.address < b.address; };
  // The kernel's own symbols come first, and in order.
  const auto rest_start = std::is_sorted_until(entries_.begin(), entries_.end(), by_address);
  std::stable_sort(rest_start, entries_.end(), by_address);
  std::inplace_merge(entries_.begin(), rest_start, entries_.end(), by_address);
}

void Kallsyms::AddLine(absl::string_view line) {
  uint64_t address = 0;
  const auto [end, error] = std::from_chars(line.begin(), line.end(), address, 16);
  if (error != std::errc()) return;
  line = absl::StripLeadingAsciiWhitespace(line.substr(end - line.begin()));
  if (line.size() < 3 || line.size() > UINT16_MAX || !absl::ascii_isblank(line[1])) return;
  const char type = line[0];
  line = absl::StripLeadingAsciiWhitespace(line.substr(2));
  has_hidden_ |= address == 0;
  // Absolute symbols are numbers, and "$x" only marks the kind of code on Arm.
  if (address == 0 || type == 'A' || type == 'a' || line[0] == '$') return;
  entries_.push_back({address, static_cast<uint32_t>(line.data() - text_.data()),
                      static_cast<uint16_t>(line.size()), type});
}

// The entries are still in the order of the text.
void Kallsyms::DropWhatWasCut(bool ends_inside_line) {
  if (entries_.empty()) return;
  if (AddressOf("_stext") && !AddressOf("_etext")) {
    is_cut_short_ = true;
    // The last symbol still ends the one before it, but nothing says where it ends itself.
    const uint64_t last = entries_.back().address;
    for (auto at = entries_.rbegin(); at != entries_.rend() && at->address == last; ++at) {
      at->type = '?';
    }
  }
  if (!ends_inside_line || text_.back() == ']') return;
  const bool has_stub = SymbolOf(entries_.back()).is_in_doubt;
  if (has_stub && entries_.size() == 1) return;
  const absl::string_view module = SymbolOf(entries_.end()[has_stub ? -2 : -1]).module;
  if (module.empty()) return;
  // A module's symbols come in no order, so those that are left would cover those that are lost.
  is_cut_short_ = true;
  if (has_stub) entries_.pop_back();
  while (!entries_.empty() && SymbolOf(entries_.back()).module == module) entries_.pop_back();
}

Kallsyms::Symbol Kallsyms::SymbolOf(const Entry& entry) const {
  const absl::string_view line(text_.data() + entry.offset, entry.size);
  const size_t open = line.back() == ']' ? line.rfind('[') : absl::string_view::npos;
  if (open == absl::string_view::npos) return {line, {}, entry.offset + entry.size == text_.size()};
  return {absl::StripTrailingAsciiWhitespace(line.substr(0, open)),
          line.substr(open + 1, line.size() - open - 2)};
}

std::optional<RuntimeAddress> Kallsyms::AddressOf(absl::string_view name) const {
  for (const Entry& entry : entries_) {
    if (entry.size == name.size() && SymbolOf(entry).name == name) {
      return RuntimeAddress(entry.address);
    }
  }
  return std::nullopt;
}

std::optional<RuntimeAddress> Kallsyms::StartOf(absl::string_view module) const {
  for (const Entry& entry : entries_) {
    if (IsCode(entry.type) && SymbolOf(entry).module == module)
      return RuntimeAddress(entry.address);
  }
  return std::nullopt;
}

std::optional<Kallsyms::Symbol> Kallsyms::Find(RuntimeAddress address) const {
  const auto next = std::upper_bound(entries_.begin(), entries_.end(), address.value(),
                                     [](uint64_t at, const Entry& e) { return at < e.address; });
  if (next == entries_.begin()) return std::nullopt;
  const uint64_t start = next[-1].address;
  // Of aliases, a function rather than a marker such as "__entry_text_start", then a global one.
  // Then the plainest, as in a vmlinux: "__x64_sys_getpid", not "__ia32_sys_getpid".
  const auto rank = [&](const Entry& entry) {
    const absl::string_view name = SymbolOf(entry).name;
    const bool is_marker = absl::EndsWith(name, "text_start") || absl::EndsWith(name, "text_end") ||
                           name == "_text" || name == "_stext" || EndsCode(name);
    return std::tuple(is_marker, entry.type != 'T', name.find_first_not_of('_'), name.size());
  };
  const Entry* best = nullptr;
  for (auto at = next; at != entries_.begin() && at[-1].address == start; --at) {
    if (IsCode(at[-1].type) && (best == nullptr || rank(at[-1]) <= rank(*best))) best = &at[-1];
  }
  if (best == nullptr) return std::nullopt;
  const Symbol symbol = SymbolOf(*best);
  const bool is_last = next == entries_.end() || SymbolOf(*next).module != symbol.module;
  if (EndsCode(symbol.name) || (is_last && address.value() / kPage != start / kPage)) {
    return std::nullopt;
  }
  return symbol;
}

bool Kallsyms::CanEndAt(RuntimeAddress limit) const {
  if (!AddressOf("_etext")) return true;
  for (const char* mark : {"_etext", "_edata", "_end"}) {
    const std::optional<RuntimeAddress> end = AddressOf(mark);
    if (end && (limit == *end || limit == *end + -end->value() % kPage)) return true;
  }
  return false;
}

bool Kallsyms::CanHold(absl::Span<const RuntimeAddress> addresses) const {
  // On x86-64 each boot puts the kernel somewhere in these bounds, and no other code.
  constexpr RuntimeAddress kLowest(0xffff'ffff'8000'0000);
  constexpr RuntimeAddress kHighest(0xffff'ffff'c000'0000);
  const std::optional<RuntimeAddress> start = AddressOf("_stext");
  const RuntimeAddress limit = AddressOf("_etext").value_or(RuntimeAddress(UINT64_MAX));
  const RuntimeAddress first = AddressOf("_text").value_or(start.value_or(RuntimeAddress()));
  size_t strays = 0;
  for (const RuntimeAddress address : addresses) {
    if ((first <= address && address < limit) || Find(address)) continue;
    if (first >= kLowest && kLowest <= address && address < kHighest) return false;
    ++strays;
  }
  // Elsewhere a few may be in generated code, or in a module that was unloaded.
  return strays <= addresses.size() / 10 || (first >= kLowest && strays < addresses.size());
}

}  // namespace profconv
