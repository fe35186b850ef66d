#include "symbolize/jit/perf_map.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "symbolize/demangle/java_names.h"

namespace profconv {
namespace {

struct Entry {
  RuntimeAddress start;
  uint64_t size = 0;
  absl::string_view name;
};

bool ConsumeHex(absl::string_view& line, uint64_t& value) {
  if (absl::StartsWithIgnoreCase(line, "0x")) line.remove_prefix(2);
  const auto [end, error] = std::from_chars(line.begin(), line.end(), value, 16);
  if (error != std::errc() || end == line.end() || !absl::ascii_isblank(*end)) return false;
  line = absl::StripLeadingAsciiWhitespace(line.substr(end - line.begin()));
  return true;
}

std::optional<Entry> ParseLine(absl::string_view line) {
  uint64_t start = 0;
  uint64_t size = 0;
  if (!ConsumeHex(line, start) || !ConsumeHex(line, size)) return std::nullopt;
  return Entry{RuntimeAddress(start), size, line};
}

// Finds the next index that is not taken, in nearly constant time however the entries overlap.
class FreeIndices {
 public:
  explicit FreeIndices(size_t count) : next_(count + 1) {
    std::iota(next_.begin(), next_.end(), 0);
  }

  size_t From(size_t index) {
    while (next_[index] != index) index = next_[index] = next_[next_[index]];
    return index;
  }
  void Take(size_t index) { next_[index] = index + 1; }

  // Takes the free indices of the addresses that an entry covers, and visits each.
  template <typename Visit>
  void TakeCovered(const Entry& entry, absl::Span<const RuntimeAddress> addresses,
                   const Visit& visit) {
    const size_t first =
        std::lower_bound(addresses.begin(), addresses.end(), entry.start) - addresses.begin();
    for (size_t i = From(first); i < addresses.size() && addresses[i] - entry.start < entry.size;
         i = From(i)) {
      visit(i);
      Take(i);
    }
  }

 private:
  std::vector<size_t> next_;
};

// The first and the last line that cover an address tell nearly always whether all agree.
void TakeContested(absl::string_view text, absl::Span<const RuntimeAddress> addresses,
                   FreeIndices& unnamed) {
  std::vector<Entry> entries;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    if (const auto entry = ParseLine(absl::StripAsciiWhitespace(line))) entries.push_back(*entry);
  }
  std::array<std::vector<absl::string_view>, 2> names;
  for (std::vector<absl::string_view>& found : names) {
    found.resize(addresses.size());
    FreeIndices open(addresses.size());
    for (const Entry& entry : entries) {
      open.TakeCovered(entry, addresses, [&](size_t i) { found[i] = entry.name; });
    }
    std::reverse(entries.begin(), entries.end());
  }
  for (size_t i = 0; i < addresses.size(); ++i) {
    if (names[0][i] != names[1][i] && unnamed.From(i) == i) unnamed.Take(i);
  }
}

void SetFrames(absl::string_view name, DemangleStyle style, absl::Span<const size_t> indices,
               Answers& answers) {
  const std::vector<JavaMethod> methods = ParseJavaMethods(name, style);
  std::vector<Frame> frames;
  frames.reserve(methods.size() + 1);
  for (const JavaMethod& method : methods) {
    frames.push_back({method.original, method.name, method.file, 0, method.line});
  }
  if (frames.empty()) frames.push_back({name});
  for (const size_t index : indices) answers.Set(index, frames);
}

}  // namespace

PerfMapCounts ReadPerfMap(absl::string_view text, absl::Span<const RuntimeAddress> addresses,
                          DemangleStyle style, Answers& answers, bool shared) {
  PerfMapCounts counts;
  FreeIndices unnamed(addresses.size());
  for (size_t i = 0; i < addresses.size(); ++i) {
    if (answers.Has(i)) unnamed.Take(i);
  }
  if (shared) TakeContested(text, addresses, unnamed);
  std::vector<size_t> covered;
  // From the last line to the first, so that the first to cover an address keeps it.
  for (bool is_last = true; !text.empty(); is_last = false) {
    const size_t start = text.rfind('\n') + 1;
    const absl::string_view line = absl::StripAsciiWhitespace(text.substr(start));
    text = text.substr(0, start == 0 ? 0 : start - 1);
    const std::optional<Entry> entry = ParseLine(line);
    if (!entry) {
      counts.bad_lines += !line.empty() && !is_last ? 1 : 0;
      continue;
    }
    ++counts.good_lines;
    covered.clear();
    unnamed.TakeCovered(*entry, addresses, [&](size_t i) { covered.push_back(i); });
    if (covered.empty()) continue;
    counts.used_open_line |= is_last;
    SetFrames(entry->name, style, covered, answers);
  }
  return counts;
}

}  // namespace profconv
