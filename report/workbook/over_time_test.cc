#include "report/workbook/over_time.h"

#include <cstdint>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "report/stacks.h"
#include "tests/support/profile_text.h"

namespace profconv {
namespace {

TEST(OverTimeTest, GroupsShareAClockOnlyIfTheyRanTogether) {
  const struct {
    const char* what;
    int64_t start_of_b;
    uint64_t step;
    uint64_t want_step;
    std::vector<std::vector<double>> want;
  } kCases[] = {
      {"one clock", 1000, 1000, 1000, {{4, 0}, {0, 1}, {2, 0}}},
      {"two machines", 9'000'000, 1000, 1000, {{4, 1}, {0, 0}, {2, 0}}},
      {"too fine a step", 1000, 1, 1000, {{4, 0}, {0, 1}, {2, 0}}},
      {"one slice", 1000, 7000, 7000, {{6, 1}}},
  };
  const std::vector<std::string> keys = {"node"};
  for (const auto& c : kCases) {
    SCOPED_TRACE(c.what);
    Profile profile = ProfileFromStacks({{"f {node=a}", {6}}, {"f {node=b}", {1}}});
    profile.timeline.Add(0, 0, kUnknownThread, {{0, 4}});
    profile.timeline.Add(2000, 0, kUnknownThread, {{0, 2}});
    profile.timeline.Add(c.start_of_b, 1, kUnknownThread, {{0, 1}});
    profile.timeline.Sort();
    profile.duration_nanos = 3000;
    Diagnostics silent;
    SampleGroups groups(profile, StackTable(profile, silent), 0, keys);
    const CostOverTime costs = MeasureOverTime(profile, 0, groups, 2, c.step, 10);
    EXPECT_EQ(costs.step_nanos, c.want_step);
    EXPECT_EQ(costs.slices, c.want);
  }
}

}  // namespace
}  // namespace profconv
