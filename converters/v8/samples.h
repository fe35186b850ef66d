#ifndef PROFCONV_CONVERTERS_V8_SAMPLES_H_
#define PROFCONV_CONVERTERS_V8_SAMPLES_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "converters/v8/recording.h"
#include "profile/named_builder.h"

namespace profconv::v8 {

// The samples that were left out.
struct Skipped {
  uint64_t idle = 0;
  uint64_t without_node = 0;
  uint64_t without_time = 0;
};

// Adds the sample types, the samples, the period and the duration. A sample lasts until the next
// one, and the last until the recording's end. The message of an error names no input.
absl::Status AddRecordings(std::vector<Recording> recordings, bool with_timeline,
                           NamedBuilder& builder, Skipped& skipped);

}  // namespace profconv::v8

#endif  // PROFCONV_CONVERTERS_V8_SAMPLES_H_
