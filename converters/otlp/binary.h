#ifndef PROFCONV_CONVERTERS_OTLP_BINARY_H_
#define PROFCONV_CONVERTERS_OTLP_BINARY_H_

#include <optional>

#include "absl/strings/string_view.h"
#include "converters/otlp/message.h"

namespace profconv::otlp {

// Whether bytes start as a ProfilesData does, with or without the Collector's length before it.
bool LooksBinary(absl::string_view head);

// Takes the next message off `rest`. Nothing if it is cut short or damaged.
std::optional<Message> TakeBinaryMessage(absl::string_view& rest, bool keep_times);

}  // namespace profconv::otlp

#endif  // PROFCONV_CONVERTERS_OTLP_BINARY_H_
