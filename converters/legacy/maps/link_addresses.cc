#include "converters/legacy/maps/link_addresses.h"

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "profile/mapping_traits.h"

namespace profconv::legacy {
namespace {

// Where linkers put a program that cannot be moved. FreeBSD loads all others above 16 MiB.
bool IsFixedBase(uint64_t address) {
  return address < 0x1000000 || address == 0x8048000 || address == 0x10000000;
}

}  // namespace

void UseLinkAddresses(absl::Span<const MapRow> rows, Profile& profile) {
  absl::flat_hash_map<absl::string_view, uint64_t> bases;
  for (const MapRow& row : rows) {
    if (!row.has_offset && !IsAnonymousMemory(row.path)) bases.try_emplace(row.path, row.start);
  }
  std::vector<uint64_t> shifts(profile.mappings.size());
  for (MappingId id = 0; id < profile.mappings.size(); ++id) {
    Mapping& mapping = profile.mappings[id];
    const auto base = bases.find(profile.strings[mapping.file]);
    if (base == bases.end() || base->second >= mapping.start.value()) continue;
    shifts[id] = IsFixedBase(base->second) ? 0 : base->second;
    mapping.start = RuntimeAddress(0);
    mapping.limit = RuntimeAddress(UINT64_MAX);
  }
  for (LocationId id = 0; id < profile.locations.size(); ++id) {
    Location& location = profile.locations[id];
    if (location.mapping != kNoMapping)
      location.address = location.address - shifts[location.mapping];
  }
}

}  // namespace profconv::legacy
