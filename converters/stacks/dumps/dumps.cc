#include "converters/stacks/dumps/dumps.h"

#include <cstdint>
#include <memory>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "converters/stacks/dumps/samples.h"
#include "converters/stacks/dumps/tool.h"
#include "converters/stacks/lines.h"

namespace profconv {
namespace {

using dumps::TextLine;
using dumps::Tool;

// Makes a TextLine of each line that is not blank.
class LineCounter {
 public:
  bool Next(absl::string_view raw, TextLine& line) {
    ++number_;
    const absl::string_view text = absl::StripAsciiWhitespace(raw);
    const bool follows_blank = std::exchange(was_blank_, text.empty());
    if (text.empty()) return false;
    line = {text, static_cast<size_t>(text.data() - raw.data()), follows_blank, number_};
    return true;
  }

 private:
  int64_t number_ = 0;
  bool was_blank_ = false;
};

struct Finding {
  const Tool* tool = nullptr;
  Confidence confidence = Confidence::kNo;
};

// The first stack that is likely some tool's decides.
Finding FindTool(const Preview& input) {
  Finding best;
  LineCounter lines;
  TextLine previous;
  for (const absl::string_view raw : absl::StrSplit(stacks::WholeLines(input), '\n')) {
    TextLine line;
    if (!lines.Next(raw, line)) continue;
    for (const Tool* tool : {&dumps::kJstack, &dumps::kGo, &dumps::kEuStack, &dumps::kGdb,
                             &dumps::kBpftrace, &dumps::kCounted}) {
      const Confidence confidence = tool->recognize(previous, line);
      if (confidence > best.confidence) best = {tool, confidence};
    }
    if (best.confidence >= Confidence::kLikely) break;
    previous = line;
  }
  return best;
}

}  // namespace

Confidence ProbeDumps(const Preview& input) { return FindTool(input).confidence; }

absl::StatusOr<Profile> ConvertDumps(Input& input, Diagnostics& diagnostics,
                                     const ReadOptions& options) {
  Finding finding;
  for (const size_t size : stacks::kPreviewSizes) {
    ASSIGN_OR_RETURN(const Preview preview, PreviewOf(input, size));
    finding = FindTool(preview);
    if (preview.is_whole || finding.confidence >= Confidence::kLikely) break;
  }
  if (finding.tool == nullptr) {
    return NotThisFormat(input, "stacks from bpftrace, bcc, DTrace, jstack, gdb, eu-stack or Go");
  }
  dumps::Samples samples(options);
  const std::unique_ptr<dumps::ToolReader> reader = finding.tool->open(samples);
  LineCounter lines;
  RETURN_IF_ERROR(stacks::ForEachLine(input, diagnostics, [&](absl::string_view raw, int64_t) {
    if (TextLine line; lines.Next(raw, line)) reader->Read(line);
    return absl::OkStatus();
  }));
  reader->Finish();
  return std::move(samples).Finish(input.name(), diagnostics);
}

}  // namespace profconv
