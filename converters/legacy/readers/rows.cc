#include "converters/legacy/readers/rows.h"

#include "converters/legacy/maps/memory_map.h"
#include "converters/legacy/names/go_comments.h"

namespace profconv::legacy {

void ReadRows(Conversion& conversion, absl::string_view form, FigureParser parse_figures,
              GoLeaves go_leaves) {
  Source& source = conversion.source;
  GoComments comments(conversion);
  std::vector<uint64_t> addresses;

  // A row's labels follow it, so it waits for the next.
  bool has_row = false;
  absl::Span<const LocationId> stack;
  Values values = {};
  std::vector<Label> labels;
  bool has_dropped = false;
  const auto add_row = [&] {
    const size_t silent = comments.EndRow();
    const size_t dropped = go_leaves == GoLeaves::kDrop ? silent : 0;
    has_dropped |= dropped > 0;
    conversion.draft.AddSample(stack.subspan(dropped), values, labels);
  };

  for (absl::string_view line; source.Next(line);) {
    if (line[0] == '#') {
      if (has_row) comments.Read(line, labels);
      continue;
    }
    if (has_row) add_row();
    labels.clear();
    Scanner scanner(line);
    has_row = parse_figures(scanner, values, labels) && scanner.Stack(addresses);
    if (has_row) {
      stack = conversion.draft.Locate(addresses, Addresses::kReturns);
      comments.StartRow(stack);
    } else if (StartsMemoryMap(line)) {
      source.Unread();
      break;
    } else {
      source.Reject(form);
    }
  }
  if (has_row) add_row();
  ReadMemoryMap(conversion);
  if (!conversion.is_raw_dump) comments.NameRoot();
  if (has_dropped) DropUnusedLocations(conversion.profile);
}

}  // namespace profconv::legacy
