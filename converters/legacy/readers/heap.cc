// The heap, growth and fragmentation profiles of gperftools, and Go's heap:
//
//   heap profile: 3: 4096 [7: 9216] @ heap_v2/524288
//   1: 1024 [2: 2048] @ 0x4011d6 0x401210

#include <optional>

#include "absl/strings/str_cat.h"
#include "converters/legacy/names/drop_frames.h"
#include "converters/legacy/readers/formats.h"
#include "converters/legacy/readers/rows.h"
#include "converters/legacy/values.h"

namespace profconv::legacy {
namespace {

constexpr uint64_t kNearlyFullDump = 1'000'000;

struct HeapHeader {
  HeapFigures totals;
  int64_t rate = 1;
  bool has_allocations = false;
};

std::optional<HeapHeader> ParseHeader(absl::string_view line) {
  Scanner scanner(line);
  HeapHeader header;
  if (!scanner.Take("heap") || !scanner.Take("profile:") || !header.totals.Parse(scanner) ||
      !scanner.Take("@")) {
    return std::nullopt;
  }
  if (scanner.Take("growth") || scanner.Take("fragmentation")) return header;
  header.has_allocations = header.totals.has_allocations();
  if (scanner.Take("heapprofile")) return header;
  const bool is_v2 = scanner.Take("heap_v2") || scanner.Take("heapz_v2");
  if (!is_v2 && !scanner.Take("heap")) return std::nullopt;
  header.rate = 0;
  if (!scanner.AtEnd() && !(scanner.Take("/") && scanner.Number(header.rate))) return std::nullopt;
  if (!is_v2) header.rate /= 2;  // The first version gave the longest gap, not the mean.
  return header;
}

}  // namespace

absl::Status ReadHeap(Conversion& conversion) {
  Source& source = conversion.source;
  absl::string_view line;
  source.Next(line);
  const std::optional<HeapHeader> header = ParseHeader(line);
  if (!header) {
    return source.Error(
        "expected \"heap profile: COUNT: BYTES [COUNT: BYTES] @ KIND\", where KIND is heapprofile, "
        "heap/RATE, heap_v2/RATE, growth or fragmentation");
  }
  Profile& profile = conversion.profile;
  AddHeapTypes(profile, header->has_allocations);
  conversion.draft.SetPeriod("space", "bytes", header->rate);
  SetDropFrames(profile, Sampler::kAllocator);

  const HeapColumns columns(profile, header->rate, header->has_allocations);
  int64_t bytes_in_use = 0;
  const auto parse_row = [&](Scanner& scanner, Values& values, std::vector<Label>& labels) {
    HeapFigures row;
    if (!row.Parse(scanner) || row.in_use.has_bytes_alone()) return false;
    if (header->has_allocations && row.allocated.has_bytes_alone()) return false;
    bytes_in_use = SaturatingAdd(bytes_in_use, row.in_use.bytes);
    values = columns.Convert(row, labels);
    return true;
  };
  // A raw dump has names for the allocator's frames.
  const bool drops = conversion.options.drop_go_allocator && !conversion.is_raw_dump;
  ReadRows(conversion, "COUNT: BYTES [COUNT: BYTES] @ ADDRESSES", parse_row,
           drops ? GoLeaves::kDrop : GoLeaves::kKeep);
  const int64_t total = header->totals.in_use.bytes;
  if (bytes_in_use >= total || source.has_rejected()) return absl::OkStatus();
  const std::string shortfall =
      absl::StrCat("the rows have ", bytes_in_use, " of the header's ", total, " bytes in use");
  // A map shows that the file is whole, and Go writes none. But gperftools saves room for its map.
  if (profile.mappings.empty()) {
    source.WarnCutShort(absl::StrCat("it seems cut short: ", shortfall));
  } else if (source.position() >= kNearlyFullDump) {
    source.Warning(
        absl::StrCat(shortfall, "; gperftools leaves out those that do not fit in 1 MiB"));
  }
  return absl::OkStatus();
}

}  // namespace profconv::legacy
