#ifndef PROFCONV_CONVERTERS_HEAPTRACK_ENTRIES_H_
#define PROFCONV_CONVERTERS_HEAPTRACK_ENTRIES_H_

// The syntax of a recording's lines, which any thread can read.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/string_view.h"
#include "converters/named_code/line_cursor.h"

namespace profconv::heaptrack {

// The fields after a line's letter.
class Fields : public LineCursor {
 public:
  explicit Fields(absl::string_view line) : LineCursor(line) { ++at_; }

  bool ended_well() const { return ok() && empty(); }

  uint64_t Number() { return SkipBlanks() ? Hex() : Fail(); }

  // Of one of `count` things.
  size_t Index(size_t count) {
    const uint64_t index = Number();
    return index < count ? index : Fail();
  }

  absl::string_view Rest() const {
    return absl::StripLeadingAsciiWhitespace({at_, static_cast<size_t>(end_ - at_)});
  }
};

// A line. Nearly all are one of `+ KIND`, `- KIND`, `t PLACE CALLER` and `a SIZE STACK`.
struct Entry {
  static constexpr char kOther = 0;  // Any other line, and a damaged one.

  uint64_t first;   // Of kOther: where the line starts in its block,
  uint32_t second;  // and its size, which is 0 for a blank line.
  char letter;
};

// One for each line of a block of whole lines.
std::vector<Entry> ReadEntries(absl::string_view block);

}  // namespace profconv::heaptrack

#endif  // PROFCONV_CONVERTERS_HEAPTRACK_ENTRIES_H_
