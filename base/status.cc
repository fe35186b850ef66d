#include "base/status.h"

#include <cerrno>
#include <system_error>

namespace profconv {

absl::Status FileError(absl::string_view name, int error_number) {
  const absl::Status error(absl::ErrnoToStatusCode(error_number),
                           absl::StrCat(name, ": ", std::generic_category().message(error_number)));
  if (error_number == EPIPE) return Because(kClosedPipe, error);
  const bool is_shortage =
      error_number == EMFILE || error_number == ENFILE || error_number == ENOMEM;
  return is_shortage ? Because(kOutOfResources, error) : absl::Status(error);
}

}  // namespace profconv
