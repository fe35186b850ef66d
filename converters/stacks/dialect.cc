#include "converters/stacks/dialect.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "converters/stacks/folded/folded_syntax.h"
#include "converters/stacks/lines.h"
#include "converters/stacks/perf_script/script_syntax.h"

namespace profconv::stacks {
namespace {

enum class Vote { kNone, kCalls, kRoot, kScript, kOther };

bool IsPaddedFrame(absl::string_view line) {
  constexpr size_t kEndOfAddress = 17;
  return line.front() == '\t' && line.size() >= kEndOfAddress &&
         absl::ascii_isxdigit(line[kEndOfAddress - 1]) &&
         (line.size() == kEndOfAddress || line[kEndOfAddress] == ' ');
}

Vote VoteOfFolded(const FoldedLine& line) {
  if (HasCalls(line.stack)) return Vote::kCalls;
  if (absl::StripAsciiWhitespace(line.stack).empty()) return Vote::kNone;
  return KindOfRoot(line.stack) == RootKind::kName ? Vote::kRoot : Vote::kOther;
}

Vote VoteOf(absl::string_view line, bool follows_script) {
  if (absl::StartsWith(line, "# ========")) return Vote::kScript;
  const Heading heading = ParseHeading(line);
  if (IsComment(line) && !heading.IsWhole()) return Vote::kNone;
  const std::optional<FoldedLine> folded = ParseFoldedLine(line);
  if (folded && HasCalls(folded->stack) && !heading.IsWhole()) return Vote::kCalls;
  if (ParseFrame(line) && (follows_script || IsPaddedFrame(line))) return Vote::kScript;
  if (absl::StrContains(line, "PERF_RECORD_")) return Vote::kScript;
  // A garbage collector's log has times too, but nothing else.
  const bool has_fields = heading.tid || heading.cpu || heading.frame || !heading.event.empty();
  if (folded && !heading.nanos && line.front() != ' ') return VoteOfFolded(*folded);
  if (heading.IsCertain() && has_fields) return Vote::kScript;
  // Source lines, registers and instructions.
  if (follows_script &&
      (absl::ascii_isblank(line.front()) || line.front() == '|' || HasBranches(line))) {
    return Vote::kNone;
  }
  return folded ? VoteOfFolded(*folded) : Vote::kOther;
}

struct Census {
  int64_t calls = 0;
  int64_t roots = 0;
  int64_t script = 0;
  int64_t others = 0;
  int64_t preamble = 0;  // Those of the others that precede all calls and samples.
};

Census CensusOf(absl::string_view text) {
  Census census;
  bool follows_script = false;
  for (absl::string_view line : absl::StrSplit(text, '\n', absl::SkipWhitespace())) {
    line = absl::StripTrailingAsciiWhitespace(line);
    // Tracers can print frames as perf does, but as the keys of a map, with counts of their own.
    if (line.front() == '@' && (line.back() == '[' || line.back() == ',')) return {};
    const Vote vote = VoteOf(line, follows_script);
    if (vote != Vote::kNone) follows_script = vote == Vote::kScript;
    census.calls += vote == Vote::kCalls ? 1 : 0;
    census.roots += vote == Vote::kRoot ? 1 : 0;
    census.script += vote == Vote::kScript ? 1 : 0;
    census.others += vote == Vote::kOther ? 1 : 0;
    if (census.calls + census.script == 0) census.preamble = census.others;
  }
  return census;
}

// A terminal's log may put any number of lines before the profile, but only a few within it.
Confidence ConfidenceOf(int64_t votes, int64_t others, int64_t preamble) {
  if (votes == 0) return Confidence::kNo;
  if (votes > others) return Confidence::kLikely;
  const bool is_possible = 2 * votes >= others || (votes >= 3 && others == preamble);
  return is_possible ? Confidence::kPossible : Confidence::kNo;
}

}  // namespace

Dialect DialectOf(const Preview& input) {
  const Census census = CensusOf(WholeLines(input));
  if (census.script > census.calls) {
    // What precedes a chain may be only a thread's name, and that may end in a number.
    return {Confidence::kNo,
            ConfidenceOf(census.script, census.others + census.roots, census.preamble)};
  }
  const Confidence calls = ConfidenceOf(census.calls, census.others, census.preamble);
  if (calls != Confidence::kNo) return {calls};
  // Any text has a few lines that end in a number. Where no frame calls another, nearly all must.
  constexpr int64_t kStrayLines = 2;
  const bool is_flat =
      census.roots > census.others && census.others <= kStrayLines + census.roots / 100;
  return {is_flat ? Confidence::kPossible : Confidence::kNo};
}

absl::StatusOr<Dialect> DialectOf(Input& input) {
  Dialect dialect;
  for (const size_t size : kPreviewSizes) {
    ASSIGN_OR_RETURN(const Preview preview, PreviewOf(input, size));
    dialect = DialectOf(preview);
    if (preview.is_whole || std::max(dialect.folded, dialect.script) >= Confidence::kLikely) break;
  }
  return dialect;
}

}  // namespace profconv::stacks
