#include "report/diff/diff.h"

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "profile/merge.h"
#include "tests/support/profile_text.h"
#include "tests/support/status_matchers.h"

namespace profconv {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;

Profile Costs(int64_t lex, int64_t draw = 10000) {
  return ProfileFromStacks({{"main;lex", {lex}}, {"main;draw", {draw}}});
}

DiffTable Compare(const std::vector<Profile>& before, const std::vector<Profile>& after,
                  const DiffOptions& options = {}) {
  Runs runs(options);
  Diagnostics silent;
  for (const Profile& run : before) EXPECT_OK(runs.Add(run, "before", silent));
  for (const Profile& run : after) EXPECT_OK(runs.Add(run, "after", silent));
  return runs.Compare(before.size(), silent).value();
}

DiffOptions Gate() {
  DiffOptions options;
  options.fail_above = 0.1;
  return options;
}

TEST(DiffTest, ListsTheLargestChangeFirst) {
  const Profile before = ProfileFromStacks({{"m;lex", {400}}, {"m;gone", {20}}, {"m;same", {9}}});
  const Profile after = ProfileFromStacks({{"m;lex", {700}}, {"m;new", {15}}, {"m;same", {9}}});
  EXPECT_EQ(DiffAsText(Compare({before}, {after}, Gate()), 3), R"(samples: 429 to 724, +68.8%
2 functions regressed by more than 10%

   before     after    change  change%     noise   verdict  function
      400       700      +300   +75.0%       100 regressed  lex
       20         0       -20  -100.0%        14            gone
        0        15       +15      new        12 regressed  new
                                                            ... and 1 more
)");
}

TEST(DiffTest, Options) {
  const std::string heading = "function,before,after,change\n";
  EXPECT_EQ(DiffAsCsv(Compare({Costs(1, 0), Costs(2, 6)}, {Costs(6, 0)})),
            heading + "lex,1.500,6,4.500\ndraw,3,0,-3\n");
  DiffOptions cum;
  cum.cum = true;
  EXPECT_EQ(DiffAsCsv(Compare({Costs(1, 1)}, {Costs(2, 3)}, cum), 1), heading + "main,2,5,3\n");
  DiffOptions normalize;
  normalize.normalize = true;
  EXPECT_EQ(DiffAsCsv(Compare({Costs(10, 30)}, {Costs(40, 40)}, normalize)),
            heading + "draw,30,20,-10\nlex,10,20,10\n");
}

TEST(DiffTest, TypesMatchByMeaningAndUnit) {
  const Profile heap = ProfileFromStacks({{"f", {2}}}, {"space/kb"});
  const Profile later = ProfileFromStacks({{"f", {3072, 9}}}, {"inuse_space/bytes", "n/count"});
  EXPECT_THAT(DiffAsCsv(Compare({heap}, {later})), EndsWith("f,2,3,1\n"));
  Runs runs(Gate());
  Diagnostics silent;
  ASSERT_OK(runs.Add(heap, "heap", silent));
  EXPECT_TRUE(HasReason(runs.Add(Costs(1), "cpu", silent), kTypesDiffer));
  EXPECT_THAT(runs.Add(ProfileFromStacks({}, {"space/kb"}), "x", silent), FailsWith("no samples"));
  EXPECT_THAT(runs.Compare(1, silent), FailsWith("a run after"));
}

// 40% more, in `samples` samples before.
std::vector<Profile> Sampled(int64_t samples, const std::vector<std::string>& types) {
  std::vector<Profile> runs;
  for (const int64_t count : {samples, samples * 14 / 10}) {
    Profile& run = runs.emplace_back(ProfileFromStacks({{"f", {count, count * 4096}}}, types));
    run.period_type = run.sample_types[1];
    run.period = types[1] == "space/bytes" ? 4096 : 0;
  }
  return runs;
}

TEST(GateTest, NeedsGrowthShareAndCertainty) {
  const struct {
    const char* what;
    std::vector<Profile> before, after;
    size_t want;
  } kCases[] = {
      {"a regression", {Costs(5000)}, {Costs(6000)}, 1},
      {"a gain", {Costs(6000)}, {Costs(5000)}, 0},
      {"exactly the limit", {Costs(50000)}, {Costs(55000)}, 0},
      {"just over it", {Costs(50000)}, {Costs(55001)}, 1},
      {"a new function", {Costs(0)}, {Costs(500)}, 1},
      {"too small a share", {Costs(1)}, {Costs(99)}, 0},
      {"too few samples", {Costs(10, 100)}, {Costs(14, 100)}, 0},
      {"noisy runs",
       {Costs(3000), Costs(5000), Costs(7000)},
       {Costs(4000), Costs(6000), Costs(8000)},
       0},
      {"one run beside noisy ones", {Costs(4000), Costs(6000)}, {Costs(6500)}, 0},
      {"steady runs", {Costs(4990), Costs(5010)}, {Costs(5990), Costs(6010)}, 1},
      {"runs that agree by chance", {Costs(10, 9), Costs(10, 9)}, {Costs(14, 9), Costs(14, 9)}, 0},
  };
  for (const auto& c : kCases) {
    EXPECT_EQ(Compare(c.before, c.after, Gate()).regressions, c.want) << c.what;
  }
}

// A function for each of `costs`, which are numbers of samples.
Profile Timed(const std::vector<int64_t>& costs, const std::string& type = "cpu/nanoseconds") {
  std::vector<std::pair<std::string, std::vector<int64_t>>> rows;
  rows.reserve(costs.size());
  for (const int64_t cost : costs) rows.push_back({"main;f" + std::to_string(rows.size()), {cost}});
  Profile profile = ProfileFromStacks(rows, {type});
  profile.period_type = profile.sample_types[0];
  profile.period = 1000;
  for (size_t i = 0; i < costs.size(); ++i) profile.samples.mutable_value(i, 0) *= profile.period;
  return profile;
}

TEST(GateTest, AllowsForTheMachinesPace) {
  const std::vector<int64_t> usual = {10000, 10000, 10000, 10000};
  const struct {
    const char* what;
    std::vector<int64_t> before, after;
    size_t want;
  } kCases[] = {
      {"a slower machine", usual, {11500, 11600, 11400, 11500}, 0},
      {"a regression on it", usual, {11000, 13200, 11000, 11000}, 1},
      {"a regression on a faster one", usual, {9000, 10800, 9000, 9000}, 1},
      {"too much for a machine", usual, {12200, 12200, 12200, 12200}, 4},
      {"half of them slower", usual, {11500, 11500, 10000, 10000}, 2},
      {"all but one gained", usual, {8000, 8000, 8000, 10100}, 0},
      {"too few to tell by", {10000, 10000}, {11500, 11500}, 2},
      {"or with too few samples", {10000, 60, 60, 60}, {11500, 69, 69, 69}, 1},
  };
  for (const auto& c : kCases) {
    EXPECT_EQ(Compare({Timed(c.before)}, {Timed(c.after)}, Gate()).regressions, c.want) << c.what;
  }
  const std::vector<int64_t> slower = {11500, 11500, 11500, 11500};
  EXPECT_THAT(DiffAsText(Compare({Timed(usual)}, {Timed(slower)}, Gate())),
              HasSubstr("so +10.0% is put down to the machine\nno function regressed"));
  // No machine changes bytes, and several runs show how steady it is.
  const std::string bytes = "space/bytes";
  EXPECT_EQ(Compare({Timed(usual, bytes)}, {Timed(slower, bytes)}, Gate()).regressions, 4);
  EXPECT_EQ(Compare({Timed(usual), Timed(usual)}, {Timed(slower)}, Gate()).regressions, 4);
  // Callers change with the one function below them, and so are no witnesses.
  DiffOptions cum = Gate();
  cum.cum = true;
  const auto chain = [](int64_t samples) {
    return ProfileFromStacks({{"a;b;c;d", {samples, samples * 1000}}},
                             {"samples/count", "cpu/nanoseconds"});
  };
  EXPECT_EQ(Compare({chain(10000)}, {chain(11500)}, cum).regressions, 4);
}

TEST(GateTest, FindsTheNumberOfSamplesBehindAValue) {
  for (const std::vector<std::string>& types :
       std::vector<std::vector<std::string>>{{"samples/count", "cpu/nanoseconds"},
                                             {"cycles_sample/count", "cycles_event/count"},
                                             {"wall_samples/count", "wall/nanoseconds"},
                                             {"objects/count", "space/bytes"}}) {
    for (const int64_t samples : {10, 1000}) {
      const std::vector<Profile> runs = Sampled(samples, types);
      EXPECT_EQ(Compare({runs[0]}, {runs[1]}, Gate()).regressions, samples / 1000) << types[1];
    }
  }
}

TEST(GateTest, ValuesWithoutCountsAreExact) {
  Runs runs(Gate());
  CollectedDiagnostics log;
  for (const Profile& run : Sampled(10, {"Dr/count", "Ir/count"}))
    ASSERT_OK(runs.Add(run, "", log));
  ASSERT_OK_AND_ASSIGN(const DiffTable table, runs.Compare(1, log));
  EXPECT_EQ(DescribeRegressions(table), "1 function regressed by more than 10%: f +40.0%");
  EXPECT_THAT(log.notes(), ::testing::ElementsAre(HasSubstr("taken as exact")));
}

TEST(GateTest, NoLimitHidesARegression) {
  EXPECT_EQ(DiffAsMarkdown(Compare({Costs(5000, 90000)}, {Costs(6000)}, Gate()), 1),
            R"(`samples`: 95000 to 16000, -83.2%; 1 function regressed by more than 10%

| function | before | after | change | change% | noise | verdict |
|---|--:|--:|--:|--:|--:|--:|
| `draw` | 90000 | 10000 | -80000 | -88.9% | 949 |  |
| `lex` | 5000 | 6000 | +1000 | +20.0% | 315 | regressed |
)");
}

TEST(SeriesTest, SteadyGrowthOutranksWhatWasLargeOnce) {
  Runs runs;
  Diagnostics silent;
  for (const auto& [lex, draw] : {std::pair(10, 50), {20, 900}, {30, 0}, {40, 300}}) {
    ASSERT_OK(runs.Add(Costs(lex, draw), "", silent));
  }
  ASSERT_OK_AND_ASSIGN(const SeriesTable table, runs.AsSeries());
  EXPECT_EQ(SeriesAsCsv(table), "function,first,last,rises\nlex,10,40,3\ndraw,50,300,2\n");
  EXPECT_EQ(SeriesAsText(table), R"(samples: 60 to 340, +466.7%, with 2 rises in 3 steps

rises     first      last    growth  function
    3        10        40       +30  lex
    2        50       300      +250  draw
)");
}

}  // namespace
}  // namespace profconv
