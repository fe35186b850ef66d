#ifndef PROFCONV_REPORT_WORKBOOK_OVER_TIME_H_
#define PROFCONV_REPORT_WORKBOOK_OVER_TIME_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "profile/profile.h"
#include "report/top/groups.h"

namespace profconv {

// What each group cost in each slice of time.
struct CostOverTime {
  uint64_t step_nanos = 0;
  // Machines have clocks of their own. Where the groups' times lie further apart than the profile
  // lasted, each counts from its own first sample.
  bool has_one_clock = true;
  std::vector<std::vector<double>> slices;  // A cost for each group.
};

// Of the first `group_count` groups. The profile must have a timeline. A step of 0, or one that
// gives more than `most_slices`, becomes a round one that gives fewer.
CostOverTime MeasureOverTime(const Profile& profile, size_t sample_type, SampleGroups& groups,
                             size_t group_count, uint64_t step_nanos, size_t most_slices);

}  // namespace profconv

#endif  // PROFCONV_REPORT_WORKBOOK_OVER_TIME_H_
