#include "converters/heaptrack/entries.h"

#include "converters/named_code/lines.h"

namespace profconv::heaptrack {

std::vector<Entry> ReadEntries(absl::string_view block) {
  constexpr size_t kUsualLineSize = 6;
  const char* const start = block.data();
  std::vector<Entry> entries;
  entries.reserve(block.size() / kUsualLineSize);
  while (!block.empty()) {
    const absl::string_view line = Lines::TakeLine(block);
    Entry& entry = entries.emplace_back();
    const char letter = line.empty() ? Entry::kOther : line[0];
    const bool has_two = letter == 't' || letter == 'a';
    if (has_two || letter == '+' || letter == '-') {
      Fields fields(line);
      entry.first = fields.Number();
      if (has_two) entry.second = fields.Index(UINT32_MAX);
      entry.letter = letter;
      if (fields.ended_well()) continue;
    }
    entry = {static_cast<uint64_t>(line.data() - start), static_cast<uint32_t>(line.size()),
             Entry::kOther};
  }
  return entries;
}

}  // namespace profconv::heaptrack
