#ifndef PROFCONV_CLI_COMMON_TIME_FLAGS_H_
#define PROFCONV_CLI_COMMON_TIME_FLAGS_H_

#include <cstdint>
#include <optional>

#include "absl/strings/string_view.h"
#include "cli/common/flags.h"
#include "profile/timeline.h"

namespace profconv::cli {

// "2s", "250ms", "1.5m", or "814.25" in seconds. Nothing if it is finer than a nanosecond.
std::optional<uint64_t> ParseNanos(absl::string_view text);

// "FROM,TO". A "+" before an end counts it from the first sample.
Flags::Setter SetTimeSpan(TimeSpan& span);

}  // namespace profconv::cli

#endif  // PROFCONV_CLI_COMMON_TIME_FLAGS_H_
