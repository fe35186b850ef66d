#ifndef PROFCONV_BASE_IO_LINE_READER_H_
#define PROFCONV_BASE_IO_LINE_READER_H_

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "base/input.h"

namespace profconv {

// The lines of a text as people save it: byte order marks are dropped, a line ends in LF or CRLF,
// and the last one need not end. It consumes only the lines that it gives, so binary data may
// follow them in the same input.
class LineReader {
 public:
  static constexpr size_t kMaxLineSize = size_t{16} << 20;

  explicit LineReader(Input& input) : input_(input) {}

  // Gives false at the end, and on an error, which status() then has. A line that the error
  // cuts short is not given. The line lives until the input is next read.
  bool Next(absl::string_view& line);

  // Of the last line given, from 1.
  int64_t line_number() const { return line_number_; }

  // Whether the last line given had its end. If not, it may have been cut in a name or a number.
  bool has_line_end() const { return has_line_end_; }

  const absl::Status& status() const { return status_; }

 private:
  Input& input_;
  int64_t line_number_ = 0;
  bool has_line_end_ = true;
  std::string last_line_;  // If it has no end.
  absl::Status status_;
};

}  // namespace profconv

#endif  // PROFCONV_BASE_IO_LINE_READER_H_
