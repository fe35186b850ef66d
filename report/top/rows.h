#ifndef PROFCONV_REPORT_TOP_ROWS_H_
#define PROFCONV_REPORT_TOP_ROWS_H_

// Adding up samples by function, line, file, address or binary.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "profile/profile.h"
#include "report/stacks.h"
#include "report/top.h"

namespace profconv {

// A sample's value, or the part of it that one event has.
struct Amount {
  size_t sample;
  int64_t value;
};

// Those of a type that are not zero.
std::vector<Amount> AmountsOf(const Profile& profile, size_t sample_type);

inline uint64_t Magnitude(int64_t value) {
  return value < 0 ? -static_cast<uint64_t>(value) : static_cast<uint64_t>(value);
}

// Whether `a` is listed before `b`: the larger first, whatever the sign.
bool IsLarger(const TopTable::Cost& a, const TopTable::Cost& b, bool by_cum);

// What a RowCounter of this granularity needs of its stacks.
StackTable::Detail DetailFor(TopOptions::Granularity granularity);

// A row is only a number until Describe, since many rows may share one very long name.
class RowCounter {
 public:
  struct Entry {
    uint32_t row;
    TopTable::Cost cost;
  };

  // Both must outlive the counter.
  RowCounter(const Profile& profile, const StackTable& stacks, TopOptions::Granularity granularity);

  size_t row_count() const { return frame_of_row_.size(); }

  // The rows that have any cost in these amounts. The time does not depend on the other rows.
  std::vector<Entry> Count(absl::Span<const Amount> amounts);

  // Leaves the `limit` largest in order, or all for 0, and gives the number of the others.
  size_t KeepLargest(size_t limit, bool by_cum, std::vector<Entry>& entries) const;

  TopTable::Row Describe(const Entry& entry) const;

 private:
  // What tells rows apart. The fields that do not matter to the granularity are 0.
  struct Key;

  struct Tally {
    TopTable::Cost cost;
    size_t last_amount = SIZE_MAX;  // So that recursion counts once.
  };

  Key KeyOf(FrameId id) const;
  bool ComesFirst(uint32_t a, uint32_t b) const;

  const Profile& profile_;
  const StackTable& stacks_;
  TopOptions::Granularity granularity_;
  std::vector<bool> is_file_;  // For each mapping, if rows are addresses.
  std::vector<uint32_t> row_of_frame_;
  std::vector<FrameId> frame_of_row_;
  std::vector<Tally> tallies_;
};

}  // namespace profconv

#endif  // PROFCONV_REPORT_TOP_ROWS_H_
