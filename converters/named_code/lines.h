#ifndef PROFCONV_CONVERTERS_NAMED_CODE_LINES_H_
#define PROFCONV_CONVERTERS_NAMED_CODE_LINES_H_

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "base/diagnostics.h"
#include "base/input.h"

namespace profconv {

// The lines of an input that is text to its end, without empty ones and without the blanks around
// them. These formats have tens of millions of lines of a few bytes each, so unlike LineReader this
// takes the input a block at a time.
class Lines {
 public:
  explicit Lines(Input& input) : input_(input) {}

  // Gives false at the end, and on an error, which status() then has. The line lives until the next
  // call.
  bool Next(absl::string_view& line) {
    do {
      if (block_.empty() && !ReadBlock()) return false;
      const char* begin = block_.data();
      const char* end = begin + block_.find('\n');
      block_.remove_prefix(end + 1 - begin);
      ++number_;
      while (end != begin && IsBlank(end[-1])) --end;
      while (begin != end && IsBlank(*begin)) ++begin;
      line = {begin, static_cast<size_t>(end - begin)};
      if (!line.empty() && line[0] == '\xef') DropByteOrderMark(line);
    } while (line.empty());
    return true;
  }

  // Whether the last line given had its end. If not, it may have been cut in a name or a number.
  bool has_line_end() const { return last_line_.empty(); }

  const absl::Status& status() const { return status_; }

  // "NAME:LINE: PROBLEM", of the last line given.
  absl::Status Error(absl::string_view problem) const;

  // For a reader that can do with the lines so far: damaged packing becomes a warning.
  absl::Status Finish(Diagnostics& diagnostics) const;

 private:
  static bool IsBlank(char c) { return c == ' ' || c == '\r' || c == '\t'; }
  static void DropByteOrderMark(absl::string_view& line);
  bool ReadBlock();

  Input& input_;
  absl::string_view block_;  // Whole lines.
  int64_t number_ = 0;
  std::string last_line_;  // With an end added, if it had none.
  absl::Status status_;
};

}  // namespace profconv

#endif  // PROFCONV_CONVERTERS_NAMED_CODE_LINES_H_
