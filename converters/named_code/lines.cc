#include "converters/named_code/lines.h"

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/io/line_reader.h"
#include "base/text.h"

namespace profconv {

absl::string_view Lines::WithoutByteOrderMark(absl::string_view line) {
  return absl::StripPrefix(line, kByteOrderMark);
}

bool Lines::ReadBlock() {
  for (size_t searched = 0; searched <= LineReader::kMaxLineSize;) {
    const absl::StatusOr<absl::string_view> more = input_.Peek(searched + 1);
    status_ = more.status();
    if (!more.ok() || more->empty()) return false;
    if (const size_t end = more->substr(searched).rfind('\n'); end != absl::string_view::npos) {
      block_ = more->substr(0, searched + end + 1);
      input_.Consume(block_.size());
      return true;
    }
    if (more->size() == searched) {
      last_line_ = absl::StrCat(*more, "\n");
      input_.Consume(searched);
      // A line that a fault has cut is not given.
      status_ = input_.Peek(1).status();
      if (status_.ok()) block_ = last_line_;
      return status_.ok();
    }
    searched = more->size();
  }
  is_too_long_ = true;
  return false;
}

absl::Status Lines::status() const {
  if (!is_too_long_) return status_;
  return ErrorAt(number_ + 1, absl::StrCat("the line is longer than the limit of ",
                                           LineReader::kMaxLineSize >> 20, " MiB"));
}

absl::Status Lines::ErrorAt(int64_t line, absl::string_view problem) const {
  return absl::InvalidArgumentError(absl::StrCat(input_.name(), ":", line, ": ", problem));
}

absl::Status Lines::Finish(Diagnostics& diagnostics) const {
  if (!absl::IsDataLoss(status_)) return status();
  diagnostics.Warning(absl::StrCat(status_.message(), "; kept ", Count(number_, "line")));
  return absl::OkStatus();
}

}  // namespace profconv
