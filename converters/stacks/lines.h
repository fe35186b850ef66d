#ifndef PROFCONV_CONVERTERS_STACKS_LINES_H_
#define PROFCONV_CONVERTERS_STACKS_LINES_H_

// What the readers of text that lists stacks share.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "base/diagnostics.h"
#include "base/input.h"
#include "base/io/line_reader.h"
#include "base/status.h"
#include "base/text.h"
#include "converters/reader.h"

namespace profconv::stacks {

// As much as a probe is shown, step by step. The last holds the longest line.
inline constexpr size_t kPreviewSizes[] = {8 << 10, 512 << 10, 17 << 20};

// A preview without its cut last line. Empty if it is no text.
inline absl::string_view WholeLines(const Preview& input) {
  if (absl::StrContains(input.head.substr(0, kPreviewSizes[0]), '\0')) return {};
  return input.is_whole ? input.head : input.head.substr(0, input.head.rfind('\n') + 1);
}

inline bool IsComment(absl::string_view line) { return line == "#" || line.substr(0, 2) == "# "; }

// Calls `read(line, number)` until that gives an error, and shows the progress. Compressed data
// that is cut short or damaged ends the text, with a warning.
template <typename Read>
absl::Status ForEachLine(Input& input, Diagnostics& diagnostics, const Read& read) {
  constexpr int64_t kLinesPerProgress = 8192;
  LineReader lines(input);
  for (absl::string_view line; lines.Next(line);) {
    if (lines.line_number() % kLinesPerProgress == 0) {
      diagnostics.Progress("reading", input.position(), input.size_hint());
    }
    RETURN_IF_ERROR(read(line, lines.line_number()));
  }
  if (!absl::IsDataLoss(lines.status()) || lines.line_number() == 0) return lines.status();
  diagnostics.Warning(absl::StrCat(lines.status().message(), "; what is whole was kept"));
  return absl::OkStatus();
}

// Counts the lines or stacks that could not be read, so that they make one message and not a flood.
class SkippedLines {
 public:
  explicit SkippedLines(absl::string_view noun = "line") : noun_(noun) {}

  void Add(int64_t line_number) {
    ++count_;
    first_ = std::min(first_, line_number);
  }

  bool empty() const { return count_ == 0; }

  std::string Message(absl::string_view input, absl::string_view expected) const {
    return absl::StrCat(input, ":", first_, ": left out ", Count(count_, noun_),
                        count_ > 1 ? ", of which this is the first" : "", "; expected ", expected);
  }

 private:
  absl::string_view noun_;
  uint64_t count_ = 0;
  int64_t first_ = INT64_MAX;
};

}  // namespace profconv::stacks

#endif  // PROFCONV_CONVERTERS_STACKS_LINES_H_
