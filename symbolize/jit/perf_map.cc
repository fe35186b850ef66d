#include "symbolize/jit/perf_map.h"

#include <algorithm>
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

 private:
  std::vector<size_t> next_;
};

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
                          DemangleStyle style, Answers& answers) {
  PerfMapCounts counts;
  absl::ConsumePrefix(&text, "\xef\xbb\xbf");
  FreeIndices unnamed(addresses.size());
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
    const size_t first =
        std::lower_bound(addresses.begin(), addresses.end(), entry->start) - addresses.begin();
    for (size_t i = unnamed.From(first);
         i < addresses.size() && addresses[i] - entry->start < entry->size; i = unnamed.From(i)) {
      covered.push_back(i);
      unnamed.Take(i);
    }
    if (!covered.empty()) SetFrames(entry->name, style, covered, answers);
  }
  return counts;
}

}  // namespace profconv
