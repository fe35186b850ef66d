#include "converters/stacks/folded/two_counts.h"

#include <optional>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "converters/reader.h"
#include "converters/stacks/folded/folded_syntax.h"
#include "converters/stacks/lines.h"
#include "converters/stacks/reasons.h"

namespace profconv::stacks {
namespace {

// The same line with one count, and with two.
struct Readings {
  FoldedLine one;
  FoldedLine two;
};

// Empty if some stack has only one number.
std::vector<Readings> ReadBothWays(absl::string_view text) {
  std::vector<Readings> lines;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    const std::optional<FoldedLine> one = IsComment(line) ? std::nullopt : ParseFoldedLine(line);
    if (!one || (!HasCalls(one->stack) && KindOfRoot(one->stack) > RootKind::kNumbers)) continue;
    const std::optional<FoldedLine> two = ParseFoldedLine(one->stack);
    if (!two) return {};
    lines.push_back({*one, *two});
  }
  return lines;
}

absl::string_view LeafOf(absl::string_view stack) {
  return absl::StripAsciiWhitespace(stack.substr(stack.rfind(';') + 1));
}

// Nothing if the signs are for both readings, or for neither.
std::optional<bool> IsDifference(const std::vector<Readings>& lines) {
  absl::flat_hash_set<absl::string_view> callers;
  for (const Readings& line : lines) {
    const absl::string_view stack = absl::StripAsciiWhitespace(line.two.stack);
    for (const absl::string_view name :
         absl::StrSplit(stack.substr(0, stack.rfind(';') + 1), ';', absl::SkipEmpty())) {
      callers.insert(name);
    }
  }
  absl::flat_hash_set<absl::string_view> stacks;
  bool for_one = false;
  bool for_two = false;
  for (const Readings& line : lines) {
    // A difference has each stack once, and only it has cause to list one that has no samples.
    for_one |= !stacks.insert(line.two.stack).second || callers.contains(LeafOf(line.one.stack));
    for_two |=
        (line.one.count == 0 && line.one.fraction == 0) || callers.contains(LeafOf(line.two.stack));
  }
  return for_one == for_two ? std::nullopt : std::optional(for_two);
}

}  // namespace

absl::StatusOr<bool> HasTwoCounts(Input& input, Diagnostics& diagnostics) {
  std::vector<Readings> lines;
  for (const size_t size : kPreviewSizes) {
    ASSIGN_OR_RETURN(const Preview preview, PreviewOf(input, size));
    const absl::string_view text = WholeLines(preview);
    lines = ReadBothWays(text);
    if (preview.is_whole || (lines.empty() && HasCalls(text))) break;
  }
  if (lines.empty()) return false;
  const std::optional<bool> is_difference = IsDifference(lines);
  if (!is_difference) {
    return Because(kTwoNumbers, BadInput(input.name(),
                                         "every line ends in two numbers, which may be the counts ",
                                         "before and after, or the end of a name and a count"));
  }
  diagnostics.NoteFor(
      kTwoNumbers, absl::StrCat(input.name(), ": the lines end in two numbers, which were read as ",
                                *is_difference ? "the counts before and after"
                                               : "the end of a name and a count"));
  return *is_difference;
}

}  // namespace profconv::stacks
