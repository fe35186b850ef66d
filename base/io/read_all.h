#ifndef PROFCONV_BASE_IO_READ_ALL_H_
#define PROFCONV_BASE_IO_READ_ALL_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/input.h"

namespace profconv {

// A copy of the rest of the input. Unlike ReadWhole's mapping, it outlasts a rewrite of the file.
// `what` names the kind of file, for the message about the limit.
absl::StatusOr<std::string> ReadAll(Input& input, absl::string_view what, uint64_t max_mebibytes);

}  // namespace profconv

#endif  // PROFCONV_BASE_IO_READ_ALL_H_
