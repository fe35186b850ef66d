#include "converters/reader.h"

#include "base/status.h"

namespace profconv {

absl::Status NotThisFormat(Input& input, absl::string_view what, absl::string_view finding) {
  const auto error = [&](const auto&... problem) {
    return Because(kNotThisFormat, BadInput(input.name(), problem...));
  };
  if (input.is_directory()) return error("is a directory, not ", what);
  ASSIGN_OR_RETURN(const absl::string_view start, input.Peek(1));
  if (start.empty() && input.position() == 0) return error("is empty; expected ", what);
  return error("is not ", what, finding.empty() ? "" : ": ", finding);
}

absl::StatusOr<Preview> PreviewOf(Input& input, size_t size) {
  if (input.is_directory()) return Preview{"", true, input.path()};
  ASSIGN_OR_RETURN(const absl::string_view head, input.Peek(size + 1));
  return Preview{head.substr(0, size), head.size() <= size};
}

}  // namespace profconv
