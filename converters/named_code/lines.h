#ifndef PROFCONV_CONVERTERS_NAMED_CODE_LINES_H_
#define PROFCONV_CONVERTERS_NAMED_CODE_LINES_H_

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <utility>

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
      line = TakeLine(block_);
      ++number_;
    } while (line.empty());
    return true;
  }

  // For a reader that works on several threads, in the place of Next: some whole lines, which
  // TakeLine takes apart. Tell CountLines how many were used, before asking for errors.
  bool NextBlock(absl::string_view& block) {
    if (block_.empty() && !ReadBlock()) return false;
    block = std::exchange(block_, {});
    return true;
  }
  void CountLines(int64_t count) { number_ += count; }

  // The first line of a block, which may be empty.
  static absl::string_view TakeLine(absl::string_view& block) {
    const char* begin = block.data();
    const char* end = static_cast<const char*>(std::memchr(begin, '\n', block.size()));
    block.remove_prefix(end + 1 - begin);
    while (end != begin && IsBlank(end[-1])) --end;
    while (begin != end && IsBlank(*begin)) ++begin;
    absl::string_view line(begin, end - begin);
    return !line.empty() && line[0] == '\xef' ? WithoutByteOrderMark(line) : line;
  }

  // Whether the last line given had its end. If not, it may have been cut in a name or a number.
  bool has_line_end() const { return last_line_.empty(); }

  absl::Status status() const;

  // "NAME:LINE: PROBLEM", of the last line given.
  absl::Status Error(absl::string_view problem) const { return ErrorAt(number_, problem); }

  // For a reader that can do with the lines so far: damaged packing becomes a warning.
  absl::Status Finish(Diagnostics& diagnostics) const;

 private:
  static bool IsBlank(char c) { return c == ' ' || c == '\r' || c == '\t'; }
  static absl::string_view WithoutByteOrderMark(absl::string_view line);
  bool ReadBlock();
  absl::Status ErrorAt(int64_t line, absl::string_view problem) const;

  Input& input_;
  absl::string_view block_;  // Whole lines.
  int64_t number_ = 0;
  std::string last_line_;  // With an end added, if it had none.
  absl::Status status_;
  bool is_too_long_ = false;  // The line after the last one given.
};

}  // namespace profconv

#endif  // PROFCONV_CONVERTERS_NAMED_CODE_LINES_H_
