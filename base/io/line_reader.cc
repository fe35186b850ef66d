#include "base/io/line_reader.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/text.h"

namespace profconv {

bool LineReader::Next(absl::string_view& line) {
  size_t searched = 0;
  size_t end = absl::string_view::npos;
  absl::string_view text;
  while (end == absl::string_view::npos && searched <= kMaxLineSize) {
    const absl::StatusOr<absl::string_view> more = input_.Peek(searched + 1);
    if (!more.ok()) {
      status_ = more.status();
      return false;
    }
    text = *more;
    if (text.size() == searched) break;
    end = text.find('\n', searched);
    searched = text.size();
  }
  if (text.empty()) return false;
  ++line_number_;
  line = text.substr(0, end);
  if (line.size() > kMaxLineSize) {
    status_ = absl::ResourceExhaustedError(
        absl::StrCat(input_.name(), ":", line_number_, ": the line is longer than the limit of ",
                     kMaxLineSize >> 20, " MiB; is this the right file?"));
    return false;
  }
  // Where `cat` has joined two files, the second one's mark ends the first one's last line.
  size_t start = 0;
  while (absl::ConsumePrefix(&line, kByteOrderMark)) start += kByteOrderMark.size();
  const size_t mark = line.find(kByteOrderMark);
  line = line.substr(0, mark);
  const bool is_joined = mark != absl::string_view::npos;
  input_.Consume(std::min(start + line.size() + (is_joined ? 0 : 1), text.size()));
  has_line_end_ = is_joined || end != absl::string_view::npos;
  if (!has_line_end_) {
    // A line that a fault has cut may end in half a number, which would read as a whole one.
    line = last_line_.assign(line.data(), line.size());
    status_ = input_.Peek(1).status();
    if (!status_.ok()) return false;
  }
  while (absl::ConsumeSuffix(&line, "\r")) {
  }
  return true;
}

}  // namespace profconv
