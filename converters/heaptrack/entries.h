#ifndef PROFCONV_CONVERTERS_HEAPTRACK_ENTRIES_H_
#define PROFCONV_CONVERTERS_HEAPTRACK_ENTRIES_H_

// The syntax of a recording's lines, which any thread can read.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/string_view.h"

namespace profconv::heaptrack {

// The fields after a line's letter. A bad one reads as 0, and leaves this not ok().
class Fields {
 public:
  explicit Fields(absl::string_view line) : at_(line.data() + 1), end_(line.data() + line.size()) {}

  bool ok() const { return ok_; }
  bool empty() const { return at_ == end_; }
  bool ended_well() const { return ok_ && empty(); }

  uint64_t Number() {
    const char* const blanks = at_;
    while (at_ != end_ && (*at_ == ' ' || *at_ == '\t')) ++at_;
    const char* const digits = at_;
    uint64_t number = 0;
    for (; at_ != end_ && absl::ascii_isxdigit(*at_); ++at_) {
      number = number << 4 | static_cast<unsigned>((*at_ & 15) + 9 * (*at_ >> 6));
    }
    return digits != blanks && at_ != digits && at_ - digits <= 16 ? number : Fail();
  }

  // Of one of `count` things.
  size_t Index(size_t count) {
    const uint64_t index = Number();
    return index < count ? index : Fail();
  }

  absl::string_view Rest() const {
    return absl::StripLeadingAsciiWhitespace({at_, static_cast<size_t>(end_ - at_)});
  }

 private:
  uint64_t Fail() {
    ok_ = false;
    at_ = end_;
    return 0;
  }

  const char* at_;
  const char* end_;
  bool ok_ = true;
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
