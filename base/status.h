#ifndef PROFCONV_BASE_STATUS_H_
#define PROFCONV_BASE_STATUS_H_

// Helpers for absl::Status. Internal: public headers must not include this one, for its macros.

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "base/reason.h"

#define RETURN_IF_ERROR(expression)                                     \
  do {                                                                  \
    if (absl::Status macro_status = (expression); !macro_status.ok()) { \
      return macro_status;                                              \
    }                                                                   \
  } while (false)

#define PROFCONV_JOIN_TOKENS(a, b) a##b
#define PROFCONV_JOIN(a, b) PROFCONV_JOIN_TOKENS(a, b)
// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define PROFCONV_ASSIGN_OR_RETURN(result, target, expression) \
  auto result = (expression);                                 \
  if (!result.ok()) return std::move(result).status();        \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)
#define ASSIGN_OR_RETURN(target, expression) \
  PROFCONV_ASSIGN_OR_RETURN(PROFCONV_JOIN(macro_result_, __LINE__), target, expression)

namespace profconv {

// "NAME: No such file or directory", for an errno value. It has the reason
// kClosedPipe or kOutOfResources where one fits.
absl::Status FileError(absl::string_view name, int error_number);

// "NAME: PROBLEM", for content that cannot be used.
template <typename... Parts>
absl::Status BadInput(absl::string_view name, const Parts&... problem) {
  return absl::InvalidArgumentError(absl::StrCat(name, ": ", problem...));
}

}  // namespace profconv

#endif  // PROFCONV_BASE_STATUS_H_
