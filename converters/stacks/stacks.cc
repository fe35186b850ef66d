#include "converters/stacks/stacks.h"

#include <iterator>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/format.h"
#include "base/status.h"
#include "converters/stacks/folded/folded.h"
#include "converters/stacks/perf_script/script.h"
#include "converters/stacks/perf_script/script_syntax.h"

namespace profconv {
namespace {

// In the order of StacksLabel.
constexpr absl::string_view kLabelKeys[] = {"comm", "pid", "tid", "cpu", "timestamp_ns"};

// Enough for a few lines of the deepest stacks.
constexpr size_t kVotingSize = size_t{256} << 10;

enum class Dialect { kNeither, kFolded, kScript };

Dialect DialectOfLine(absl::string_view line) {
  if (absl::StartsWith(line, "# ========")) return Dialect::kScript;
  if (stacks::IsComment(line)) return Dialect::kNeither;
  const std::optional<stacks::FoldedLine> folded = stacks::ParseFoldedLine(line);
  // DTrace prints a count on a line of its own.
  const bool has_count = folded && !absl::StripAsciiWhitespace(folded->stack).empty();
  if (has_count && absl::StrContains(line, ';')) return Dialect::kFolded;
  if (absl::StartsWith(line, "\t") && stacks::ParseFrame(line)) return Dialect::kScript;
  const stacks::Heading heading = stacks::ParseHeading(line);
  if (has_count && !heading.nanos && !absl::StartsWith(line, " ")) return Dialect::kFolded;
  if (heading.IsCertain()) return Dialect::kScript;
  return has_count ? Dialect::kFolded : Dialect::kNeither;
}

// By a vote, since a name or a tracepoint's text can make any one line look like the other dialect.
Dialect DialectOf(absl::string_view start, bool is_cut) {
  const Format format = GuessFormat(start);
  if (format != Format::kStacks && format != Format::kUnknown) return Dialect::kNeither;
  if (absl::StrContains(start.substr(0, kFormatPrefixSize), '\0')) return Dialect::kNeither;
  int folded = 0;
  int script = 0;
  int others = 0;
  bool has_calls = false;
  for (absl::string_view line : absl::StrSplit(start, '\n', absl::SkipWhitespace())) {
    line = absl::StripTrailingAsciiWhitespace(line);
    const Dialect dialect = DialectOfLine(line);
    folded += dialect == Dialect::kFolded ? 1 : 0;
    script += dialect == Dialect::kScript ? 1 : 0;
    others += dialect == Dialect::kNeither && !stacks::IsComment(line) ? 1 : 0;
    has_calls |= (dialect == Dialect::kFolded || is_cut) && absl::StrContains(line, ';');
  }
  if (script > 0 && script >= folded) return Dialect::kScript;
  // Any text has a few lines that end in a number.
  return has_calls || folded > others ? Dialect::kFolded : Dialect::kNeither;
}

bool IsFromBpftrace(absl::string_view start) {
  return absl::StrContains(start, "[\n") && absl::StrContains(start, "]: ") &&
         (absl::StartsWith(start, "@") || absl::StrContains(start, "\n@"));
}

}  // namespace

absl::string_view StacksLabelKey(StacksLabel label) {
  return kLabelKeys[static_cast<size_t>(label)];
}

std::optional<StacksLabel> StacksLabelFromKey(absl::string_view key) {
  for (size_t i = 0; i < std::size(kLabelKeys); ++i) {
    if (kLabelKeys[i] == key) return static_cast<StacksLabel>(i);
  }
  return std::nullopt;
}

absl::StatusOr<Profile> ConvertStacks(Input& input, Diagnostics& diagnostics,
                                      const StacksOptions& options) {
  if (input.is_directory()) return WrongFormatError(input, Format::kStacks);
  ASSIGN_OR_RETURN(absl::string_view start, input.Peek(kVotingSize));
  start = start.substr(0, kVotingSize);
  const bool is_cut = start.size() == kVotingSize;
  absl::ConsumePrefix(&start, "\xef\xbb\xbf");
  if (IsFromBpftrace(start)) {
    return BadInput(input.name(), "has stacks as bpftrace prints them; fold them first, with ",
                    "FlameGraph's stackcollapse-bpftrace.pl");
  }
  switch (DialectOf(start, is_cut)) {
    case Dialect::kFolded:
      if (is_cut) start = start.substr(0, start.rfind('\n') + 1);
      return stacks::ConvertFolded(input, start, diagnostics, options);
    case Dialect::kScript:
      return stacks::ConvertScript(input, diagnostics, options);
    case Dialect::kNeither:
      break;
  }
  return WrongFormatError(input, Format::kStacks);
}

}  // namespace profconv
