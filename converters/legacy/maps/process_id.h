#ifndef PROFCONV_CONVERTERS_LEGACY_MAPS_PROCESS_ID_H_
#define PROFCONV_CONVERTERS_LEGACY_MAPS_PROCESS_ID_H_

#include <cstdint>
#include <optional>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "converters/legacy/maps/map_rows.h"

namespace profconv::legacy {

// No legacy format records the process, whose id names the perf map of its generated code. This
// finds it in the files that a runtime maps, or else in the name that jemalloc gave the profile.
std::optional<int64_t> FindProcessId(absl::Span<const MapRow> map, absl::string_view profile_path);

}  // namespace profconv::legacy

#endif  // PROFCONV_CONVERTERS_LEGACY_MAPS_PROCESS_ID_H_
