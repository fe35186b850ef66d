#ifndef PROFCONV_CONVERTERS_STACKS_FOLDED_FOLDED_SYNTAX_H_
#define PROFCONV_CONVERTERS_STACKS_FOLDED_FOLDED_SYNTAX_H_

// Folded stacks, as FlameGraph defines them: a line has frames from the root, with ";" between
// them, then a blank and a count. A difference has two counts: before and after.

#include <cstdint>
#include <optional>

#include "absl/strings/string_view.h"

namespace profconv::stacks {

struct FoldedLine {
  absl::string_view stack;  // All that is before the count.
  int64_t count = 0;
  double fraction = 0;  // What the count has after its point.
};

std::optional<FoldedLine> ParseFoldedLine(absl::string_view line);

// Whether one frame calls another. In prose and in a shell's commands, a blank follows a ";".
bool HasCalls(absl::string_view stack);

// What a stack without calls is. Much else ends in a number, and so looks like one.
enum class RootKind {
  kName,      // "idle", "GC Thread#0", "operator new(unsigned long)".
  kNumbers,   // A process's id, or a row of a table.
  kSentence,  // "Stacks of the shop, run": a title, if it comes first.
  kOther,     // A prompt, a date, a log's entry or "Total:".
};

RootKind KindOfRoot(absl::string_view stack);

}  // namespace profconv::stacks

#endif  // PROFCONV_CONVERTERS_STACKS_FOLDED_FOLDED_SYNTAX_H_
