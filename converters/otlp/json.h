#ifndef PROFCONV_CONVERTERS_OTLP_JSON_H_
#define PROFCONV_CONVERTERS_OTLP_JSON_H_

#include "absl/status/statusor.h"
#include "base/json/reader.h"
#include "converters/otlp/message.h"

namespace profconv::otlp {

bool LooksLikeJson(absl::string_view head);

// Reads the next document.
absl::StatusOr<Message> ReadJsonMessage(json::Reader& reader, bool keep_times);

}  // namespace profconv::otlp

#endif  // PROFCONV_CONVERTERS_OTLP_JSON_H_
