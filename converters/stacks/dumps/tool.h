#ifndef PROFCONV_CONVERTERS_STACKS_DUMPS_TOOL_H_
#define PROFCONV_CONVERTERS_STACKS_DUMPS_TOOL_H_

// One tool's way of printing stacks. Each is in a file of its own.

#include <cstdint>
#include <memory>

#include "absl/strings/string_view.h"
#include "converters/reader.h"
#include "converters/stacks/dumps/samples.h"

namespace profconv::dumps {

struct TextLine {
  absl::string_view text;  // Without blanks around it. Never empty, but for before the first line.
  size_t indent = 0;       // The number of blanks and tabs before it.
  bool follows_blank = false;
  int64_t number = 0;
};

// Takes each line that is not blank, and passes over those that belong to no stack.
class ToolReader {
 public:
  virtual ~ToolReader() = default;
  virtual void Read(const TextLine& line) = 0;
  virtual void Finish() = 0;
};

struct Tool {
  // How well two lines in a row show that the text is this tool's.
  Confidence (*recognize)(const TextLine& previous, const TextLine& line);
  std::unique_ptr<ToolReader> (*open)(Samples& samples);
};

template <typename Reader>
std::unique_ptr<ToolReader> Open(Samples& samples) {
  return std::make_unique<Reader>(samples);
}

extern const Tool kBpftrace;
extern const Tool kCounted;  // DTrace and bcc.
extern const Tool kEuStack;
extern const Tool kGdb;
extern const Tool kGo;
extern const Tool kJstack;

}  // namespace profconv::dumps

#endif  // PROFCONV_CONVERTERS_STACKS_DUMPS_TOOL_H_
