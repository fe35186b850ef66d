#ifndef PROFCONV_CONVERTERS_LEGACY_MAPS_LINK_ADDRESSES_H_
#define PROFCONV_CONVERTERS_LEGACY_MAPS_LINK_ADDRESSES_H_

#include "absl/types/span.h"
#include "converters/legacy/maps/map_rows.h"
#include "profile/profile.h"

namespace profconv::legacy {

// FreeBSD's rows have no offsets, and linkers differ in where they put the code. But a file's first
// row is where it was loaded. So code that lies after that row gets the file's own addresses, in a
// mapping from 0 without a limit. `rows` are all those of the map, in order of address.
void UseLinkAddresses(absl::Span<const MapRow> rows, Profile& profile);

}  // namespace profconv::legacy

#endif  // PROFCONV_CONVERTERS_LEGACY_MAPS_LINK_ADDRESSES_H_
