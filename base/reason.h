#ifndef PROFCONV_BASE_REASON_H_
#define PROFCONV_BASE_REASON_H_

#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace profconv {

// Why something failed or is missing, for a program to act on. A message states only the fact, and
// may change. What to do about it is the program's to add, since only that knows its flags.
//
// Each is a constant beside the code that gives it:
//   inline constexpr Reason kNoTimes = {"no-times"};
struct Reason {
  absl::string_view name;  // Unique. Empty for no reason.

  friend bool operator==(const Reason& a, const Reason& b) { return a.name == b.name; }
  friend bool operator!=(const Reason& a, const Reason& b) { return !(a == b); }
};

// The reader of the output has gone, as `head` does once it has what it wants.
inline constexpr Reason kClosedPipe = {"closed-pipe"};
// The process has no file descriptor, or no memory or address space, left. No file is at fault.
inline constexpr Reason kOutOfResources = {"out-of-resources"};

// An error with a reason attached. Success stays as it is.
absl::Status Because(const Reason& reason, absl::Status error);

bool HasReason(const absl::Status& error, const Reason& reason);

// The name of an error's reason, or empty.
std::string ReasonOf(const absl::Status& error);

// The same error, code and reason, with another message.
absl::Status Reworded(const absl::Status& error, absl::string_view message);

}  // namespace profconv

#endif  // PROFCONV_BASE_REASON_H_
