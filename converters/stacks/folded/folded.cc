#include "converters/stacks/folded/folded.h"

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "base/status.h"
#include "converters/stacks/folded/folded_profile.h"
#include "converters/stacks/folded/folded_syntax.h"
#include "converters/stacks/folded/two_counts.h"
#include "converters/stacks/lines.h"

namespace profconv::stacks {
namespace {

class FoldedReader {
 public:
  explicit FoldedReader(bool has_two_counts) : has_two_counts_(has_two_counts) {}

  void Read(absl::string_view text, int64_t number) {
    if (IsComment(text) || absl::StripAsciiWhitespace(text).empty()) return;
    const std::optional<FoldedLine> last = ParseFoldedLine(text);
    const std::optional<FoldedLine> first =
        last && has_two_counts_ ? ParseFoldedLine(last->stack) : last;
    if (!first) return skipped_.Add(number);
    if (!IsDoubtful(first->stack)) return Add(*first, *last);
    doubtful_.push_back(
        {std::string(absl::StripAsciiWhitespace(first->stack)), *first, *last, number});
  }

  absl::StatusOr<Profile> Finish(const CountType& type, absl::string_view input,
                                 Diagnostics& diagnostics) && {
    for (Doubtful& line : doubtful_) {
      line.first.stack = line.name;
      if (profile_.HasFrame(line.name)) {
        Add(line.first, line.last);
      } else {
        skipped_.Add(line.number);
      }
    }
    if (profile_.empty()) {
      return BadInput(input, "has no line such as \"main;parse 12", has_two_counts_ ? " 9" : "",
                      "\"; is it the right file?");
    }
    if (!skipped_.empty()) {
      diagnostics.Warning(skipped_.Message(
          input, has_two_counts_ ? "a stack and two 64-bit counts, with blanks between them"
                                 : "a stack, a blank and a 64-bit count"));
    }
    return std::move(profile_).Finish(type, input, diagnostics);
  }

 private:
  // A line that reads like a prompt or a title. It is a stack only if another has it as a frame.
  struct Doubtful {
    std::string name;
    FoldedLine first;
    FoldedLine last;
    int64_t number = 0;
  };

  bool IsDoubtful(absl::string_view stack) const {
    if (HasCalls(stack)) return false;
    const RootKind kind = KindOfRoot(stack);
    return kind == RootKind::kOther || (kind == RootKind::kSentence && profile_.empty());
  }

  void Add(const FoldedLine& first, const FoldedLine& last) {
    has_two_counts_ ? profile_.AddDifference(first, last) : profile_.Add(first);
  }

  const bool has_two_counts_;
  FoldedProfile profile_;
  std::vector<Doubtful> doubtful_;
  SkippedLines skipped_;
};

}  // namespace

absl::StatusOr<Profile> ReadFolded(Input& input, Diagnostics& diagnostics,
                                   const StacksOptions& options) {
  bool has_two_counts = options.counts == FoldedCounts::kTwo;
  if (options.counts == FoldedCounts::kGuess) {
    ASSIGN_OR_RETURN(has_two_counts, HasTwoCounts(input, diagnostics));
  }
  FoldedReader reader(has_two_counts);
  RETURN_IF_ERROR(ForEachLine(input, diagnostics, [&](absl::string_view line, int64_t number) {
    reader.Read(line, number);
    return absl::OkStatus();
  }));
  return std::move(reader).Finish(options.type, input.name(), diagnostics);
}

}  // namespace profconv::stacks
