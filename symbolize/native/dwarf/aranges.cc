#include "symbolize/native/dwarf/aranges.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "symbolize/native/dwarf/unit.h"

namespace profconv::dwarf {

void ForEachListedRange(absl::string_view aranges, ByteOrder order,
                        absl::FunctionRef<void(uint64_t, ElfAddress, ElfAddress)> visit) {
  for (ByteReader section(aranges, order); !section.empty();) {
    uint8_t offset_size = 0;
    ByteReader set(ReadLengthAndBody(section, offset_size), order);
    set.U16();  // Version.
    const uint64_t unit = ReadSized(set, offset_size);
    const size_t address_size = set.U8();
    if (set.U8() != 0 || (address_size != 4 && address_size != 8)) continue;
    const size_t length_size = offset_size == 8 ? 12 : 4;
    set.Skip(-(length_size + set.position()) % (2 * address_size));
    while (!set.empty()) {
      const uint64_t start = ReadSized(set, address_size);
      const uint64_t limit = start + ReadSized(set, address_size);
      if (IsLive(start, limit)) visit(unit, ElfAddress(start), ElfAddress(limit));
    }
  }
}

void KeepUnitsOf(absl::Span<const ElfAddress> addresses, absl::string_view aranges, ByteOrder order,
                 SectionSieve& info) {
  absl::flat_hash_map<uint64_t, bool> is_needed;
  std::vector<int> openings(addresses.size() + 1);  // Of ranges at each address, less their ends.
  uint64_t last_needed = 0;
  ForEachListedRange(aranges, order, [&](uint64_t unit, ElfAddress start, ElfAddress limit) {
    const size_t first =
        std::lower_bound(addresses.begin(), addresses.end(), start) - addresses.begin();
    const size_t end =
        std::lower_bound(addresses.begin(), addresses.end(), limit) - addresses.begin();
    is_needed[unit] |= first < end;
    if (first >= end) return;
    last_needed = std::max(last_needed, unit);
    ++openings[first];
    --openings[end];
  });
  // An address that is not listed may be in any unit that is not.
  std::partial_sum(openings.begin(), openings.end(), openings.begin());
  if (std::count(openings.begin(), openings.end() - 1, 0) != 0) last_needed = UINT64_MAX;

  while (info.position() <= last_needed) {
    const auto listed = is_needed.find(info.position());
    ByteReader start(info.Keep(4), order);
    uint64_t size = start.U32();
    if (!start.ok()) return;
    if (size == UINT32_MAX) size = ByteReader(info.Keep(8), order).U64();
    listed == is_needed.end() || listed->second ? void(info.Keep(size)) : info.Skip(size);
  }
}

}  // namespace profconv::dwarf
