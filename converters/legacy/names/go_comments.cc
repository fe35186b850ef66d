#include "converters/legacy/names/go_comments.h"

#include <algorithm>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace profconv::legacy {
namespace {

// Go comments on every frame but some of the runtime's, so the next one is never far.
constexpr size_t kMaxSilentFrames = 128;
constexpr size_t kMaxInlinedFrames = 128;

// A string in Go's syntax, whose escapes are also C's.
bool ParseQuoted(Scanner& scanner, std::string& text) {
  if (!absl::StartsWith(scanner.Rest(), "\"")) return false;
  const absl::string_view rest = scanner.Rest().substr(1);
  std::string escaped;
  for (size_t i = 0; i < rest.size(); ++i) {
    if (rest[i] == '"') {
      scanner = Scanner(rest.substr(i + 1));
      return absl::CUnescape(escaped, &text);
    }
    const bool is_byte = absl::StartsWith(rest.substr(i), "\\x");
    const size_t size = is_byte ? 4 : rest[i] == '\\' ? 2 : 1;
    absl::StrAppend(&escaped, rest.substr(i, size));
    i += size - 1;
    // Go's \x has two digits, where C's takes all that follow: so the next is escaped too.
    if (is_byte && i + 1 < rest.size() && absl::ascii_isxdigit(rest[i + 1])) {
      absl::StrAppend(&escaped, "\\u00", absl::Hex(rest[++i]));
    }
  }
  return false;
}

}  // namespace

void GoComments::StartRow(absl::Span<const LocationId> stack) {
  silent_leaves_.reset();
  rest_ = stack;
  lines_.clear();
}

void GoComments::Read(absl::string_view line, std::vector<Label>& labels) {
  Scanner scanner(line.substr(1));
  if (uint64_t address = 0; scanner.Address(address)) {
    ReadFrame(RuntimeAddress(address), scanner.Rest());
  } else if (scanner.Take("labels:") && !ReadLabels(scanner, labels)) {
    conversion_.source.Reject(R"(# labels: {"KEY":"VALUE", ...})");
  }
}

size_t GoComments::EndRow() {
  if (silent_leaves_ && rest_.size() == 1) ++silent_roots_[rest_[0]];
  return silent_leaves_.value_or(0);
}

// Once its comments have begun, Go skips this function, and otherwise only code that it does not
// know. A stack that was too deep has a comment on its last frame. The name matters: viewers would
// take a nameless root for the program's code, and then drop all of a heap's frames from
// runtime.main on.
void GoComments::NameRoot() {
  constexpr char kName[] = "runtime.goexit";
  LocationTable& locations = conversion_.profile.locations;
  const std::optional<LocationId> root = CommonSilentRoot();
  if (!root || locations[*root].mapping != kNoMapping || !locations.lines(*root).empty()) return;
  locations.SetLines(*root, {conversion_.draft.MakeLine(kName, kName)});
}

// A program has one address for the root of all goroutines, and nothing calls it. A frame whose
// comment was lost, as where a file is cut short, fails one test or the other.
std::optional<LocationId> GoComments::CommonSilentRoot() const {
  uint64_t rows = 0;
  for (const auto& [location, count] : silent_roots_) rows += count;
  const auto common = std::find_if(silent_roots_.begin(), silent_roots_.end(),
                                   [&](const auto& entry) { return 2 * entry.second > rows; });
  if (common == silent_roots_.end()) return std::nullopt;
  const SampleTable& samples = conversion_.profile.samples;
  for (size_t i = 0; i < samples.size(); ++i) {
    const absl::Span<const LocationId> stack = samples.stack(i);
    if (!stack.empty() && std::count(stack.begin(), stack.end() - 1, common->first) > 0) {
      return std::nullopt;
    }
  }
  return common->first;
}

void GoComments::ReadFrame(RuntimeAddress address, absl::string_view text) {
  LocationTable& locations = conversion_.profile.locations;
  // Code that is not Go's, and old Go, name each inlined caller at the same address. The same frame
  // again is recursion.
  if (!lines_.empty() && address == last_address_ && lines_.size() < kMaxInlinedFrames) {
    const std::optional<Line> line = ParseFrame(text);
    if (line && (line->function != lines_[0].function || line->line != lines_[0].line)) {
      lines_.push_back(*line);
      locations.SetLines(last_location_, lines_);
      return;
    }
  }
  lines_.clear();
  std::optional<size_t> index = Find(address);
  if (!index) index = Find(address - 1);  // Old Go gives the return address itself.
  if (!index) return;
  if (!silent_leaves_) silent_leaves_ = index;
  last_address_ = address;
  last_location_ = rest_[*index];
  rest_.remove_prefix(*index + 1);
  if (!locations.lines(last_location_).empty()) return;
  if (const std::optional<Line> line = ParseFrame(text)) {
    lines_.push_back(*line);
    locations.SetLines(last_location_, lines_);
  }
}

std::optional<size_t> GoComments::Find(RuntimeAddress address) const {
  for (size_t i = 0; i < std::min(rest_.size(), kMaxSilentFrames); ++i) {
    if (conversion_.profile.locations[rest_[i]].address == address) return i;
  }
  return std::nullopt;
}

// "NAME+OFFSET FILE:LINE". Both names may hold spaces, and a terminal turns the tabs into more.
std::optional<Line> GoComments::ParseFrame(absl::string_view text) {
  const size_t plus = text.find("+0x");
  if (plus == 0 || plus == absl::string_view::npos) return std::nullopt;
  Scanner scanner(text.substr(plus));
  scanner.Word();
  absl::string_view file = scanner.Rest();
  int64_t line = 0;
  const size_t colon = file.rfind(':');
  if (colon != absl::string_view::npos && absl::SimpleAtoi(file.substr(colon + 1), &line)) {
    file = file.substr(0, colon);
  }
  const absl::string_view name = text.substr(0, plus);
  return conversion_.draft.MakeLine(name, name, file, std::max<int64_t>(line, 0));
}

bool GoComments::ReadLabels(Scanner scanner, std::vector<Label>& labels) {
  if (!scanner.Take("{")) return false;
  if (scanner.Take("}")) return true;
  StringTable& strings = conversion_.profile.strings;
  std::string key;
  std::string value;
  do {
    if (!ParseQuoted(scanner, key) || !scanner.Take(":") || !ParseQuoted(scanner, value)) {
      return false;
    }
    // profile.proto cannot tell an empty value from the number zero.
    if (!value.empty()) labels.push_back({strings.Intern(key), strings.Intern(value)});
  } while (scanner.Take(","));
  return scanner.Take("}");
}

}  // namespace profconv::legacy
