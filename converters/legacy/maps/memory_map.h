#ifndef PROFCONV_CONVERTERS_LEGACY_MAPS_MEMORY_MAP_H_
#define PROFCONV_CONVERTERS_LEGACY_MAPS_MEMORY_MAP_H_

#include <vector>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "converters/legacy/readers/formats.h"

namespace profconv::legacy {

bool IsMemoryMapHeading(absl::string_view line);

// The heading, or else a row: brpc writes its map without one.
bool StartsMemoryMap(absl::string_view line);

// Reads the rest of the input as a memory map, and gives each location its mapping. The main
// program comes first, and all generated code shares one mapping.
void ReadMemoryMap(Conversion& conversion);

// For each location, whether it lies in one of these libraries. "libc" stands for libc.so.6 and
// libc-2.15.so.
std::vector<bool> LocationsInLibraries(const Profile& profile,
                                       absl::Span<const absl::string_view> libraries);

}  // namespace profconv::legacy

#endif  // PROFCONV_CONVERTERS_LEGACY_MAPS_MEMORY_MAP_H_
