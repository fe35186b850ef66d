#include "report/top.h"

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "report/stacks.h"
#include "tests/support/profile_text.h"
#include "tests/support/random_profile.h"
#include "tests/support/status_matchers.h"

namespace profconv {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using Granularity = TopOptions::Granularity;

TopTable Top(const Profile& profile, const TopOptions& options = {}) {
  Diagnostics silent;
  return ComputeTop(profile, silent, options).value();
}

TopOptions By(std::vector<std::string> keys) {
  TopOptions options;
  options.by = std::move(keys);
  return options;
}

Profile Program() {
  return ProfileFromStacks(
      {{"main;parse|lex", {30}}, {"main;parse", {10}}, {"main;eval;eval;add", {60}}},
      {"cpu/milliseconds"});
}

TEST(TopTest, RecursionCountsOnceAndInlinedFunctionsHaveRows) {
  EXPECT_EQ(TopAsText(Top(Program())), R"(cpu: 100.00ms in all

     flat   flat%       cum    cum%  function
  60.00ms   60.0%   60.00ms   60.0%  add
  30.00ms   30.0%   30.00ms   30.0%  lex
  10.00ms   10.0%   40.00ms   40.0%  parse
        0    0.0%  100.00ms  100.0%  main
        0    0.0%   60.00ms   60.0%  eval
)");
}

TEST(TopTest, ALimitKeepsTheLargest) {
  TopOptions options;
  options.sort_by_cum = true;
  options.limit = 3;
  const TopTable table = Top(Program(), options);
  EXPECT_EQ(TopAsCsv(table), "function,flat,cum\nmain,0,100\nadd,60,60\neval,0,60\n");
  EXPECT_THAT(TopAsText(table, 2), HasSubstr("... and 3 more\n"));
}

TEST(TopTest, AgreesWithCountingEachStackByItself) {
  for (uint64_t seed = 0; seed < 10; ++seed) {
    const Profile profile = RandomProfile(seed, {200});
    Diagnostics silent;
    const StackTable stacks(profile, silent);
    std::map<std::string, std::pair<int64_t, int64_t>> want;
    std::vector<FrameId> frames;
    for (size_t sample = 0; sample < profile.samples.size(); ++sample) {
      const int64_t value = profile.samples.value(sample, 1);
      if (value == 0) continue;
      stacks.Expand(sample, frames);
      std::set<std::string> seen;
      for (size_t i = 0; i < frames.size(); ++i) {
        const std::string name(stacks.names()[stacks.frames()[frames[i]].name]);
        if (i + 1 == frames.size()) want[name].first += value;
        if (seen.insert(name).second) want[name].second += value;
      }
    }
    for (TopOptions options : {By({}), By({"comm", "cpu"})}) {
      options.sample_type = "cpu";
      decltype(want) got;
      for (const TopTable::Row& row : Top(profile, options).rows) {
        got[row.name] = {row.cost.flat, row.cost.cum};
      }
      EXPECT_EQ(got, want) << seed;
    }
  }
}

TEST(TopTest, TheHeadingStatesWhatSharesAreOf) {
  const struct {
    Profile profile;
    const char* heading;
    const char* row;
  } kCases[] = {
      {ProfileFromStacks({}), "samples: 0 in all\n", ""},
      {ProfileFromStacks({{"f", {12}}}, {"energy/joules"}), "energy: 12 joules in all\n", "100.0%"},
      {ProfileFromStacks({{"f", {400}}, {"g", {-200}}}),
       "samples: 200 in all; shares are of 600, the sum without signs\n", "400   66.7%"},
      {ProfileFromStacks({{"f", {5}}, {"g", {1}}, {"f {pprof::base=true}", {-20}}}),
       "samples: -14, -70.0% of the base's 20\n", "-15  -75.0%  f\n       +1 "},
  };
  for (const auto& c : kCases) {
    EXPECT_THAT(TopAsText(Top(c.profile)),
                ::testing::AllOf(StartsWith(c.heading), HasSubstr(c.row)));
  }
}

TEST(TopTest, WarnsOfSumsPast64Bits) {
  CollectedDiagnostics log;
  const Profile profile = ProfileFromStacks({{"main;f", {INT64_MAX}}, {"main;g", {INT64_MAX}}});
  ASSERT_OK_AND_ASSIGN(const TopTable table, ComputeTop(profile, log));
  EXPECT_EQ(table.rows.back().cost.cum, INT64_MAX);
  EXPECT_THAT(log.warnings(), ElementsAre(HasSubstr("limit of 64 bits")));
}

// Two processes load /bin/app at different addresses. `lex` is inlined, and one place has no name.
Profile Loaded() {
  Profile profile = ProfileFromStacks({{"parse:3|lex:7", {4}}, {"0x1020", {2}}, {"0x9020", {1}}});
  for (const uint64_t start : {0x1000, 0x9000}) {
    profile.mappings.push_back({RuntimeAddress(start), RuntimeAddress(start + 0x100),
                                FileOffset(0x500), profile.strings.Intern("/bin/app")});
  }
  profile.locations[0] = {0, RuntimeAddress(0x1010)};
  profile.locations[1].mapping = 0;
  profile.locations[2].mapping = 1;
  for (Function& function : profile.functions) function.file = profile.strings.Intern("a.c");
  return profile;
}

TEST(TopTest, Granularities) {
  const std::pair<Granularity, const char*> kCases[] = {
      {Granularity::kFunction, "function,flat,cum\nlex,4,4\n[app],3,3\nparse,0,4\n"},
      {Granularity::kLine,
       "function,flat,cum,file,line\nlex,4,4,a.c,7\n[app],3,3,,0\nparse,0,4,a.c,3\n"},
      {Granularity::kFile, "file,flat,cum\na.c,4,4\n[app],3,3\n"},
      {Granularity::kBinary, "binary,flat,cum\napp,7,7\n"},
      {Granularity::kAddress,
       "function,flat,cum,file,line,binary,address,offset\n"
       "lex,4,4,a.c,7,app,0x1010,0x510\n[app],3,3,,0,app,0x1020,0x520\n"},
  };
  for (const auto& [granularity, want] : kCases) {
    EXPECT_EQ(TopAsCsv(Top(Loaded(), {"", granularity})), want);
  }
  EXPECT_THAT(TopAsText(Top(Loaded(), {"", Granularity::kAddress})),
              ::testing::AllOf(HasSubstr("  app+0x510 lex a.c:7\n"), HasSubstr("  app+0x520\n")));
}

TEST(TopTest, AddressesOfOneLineHaveRowsOfTheirOwn) {
  Profile profile = ProfileFromStacks({{"lex:7", {4}}});
  const std::vector<Line> lines = {profile.locations.lines(0)[0]};
  profile.locations[0].address = RuntimeAddress(0x10);
  const LocationId other = profile.locations.Add({kNoMapping, RuntimeAddress(0x14)}, lines);
  profile.samples.mutable_value(profile.samples.Add({other}), 0) = 3;
  EXPECT_THAT(TopAsCsv(Top(profile, {"", Granularity::kLine})), HasSubstr("\nlex,7,7,,7\n"));
  EXPECT_THAT(TopAsCsv(Top(profile, {"", Granularity::kAddress})),
              HasSubstr("\nlex,4,4,,7,,0x10,\nlex,3,3,,7,,0x14,\n"));
}

TEST(TopTest, AnIdleGroupCountsInTheMean) {
  const TopTable table =
      Top(ProfileFromStacks({{"f {node=a}", {70}}, {"f {node=b}", {20}}, {" {node=c}", {0}}}),
          By({"node"}));
  EXPECT_EQ(TopAsText(table), R"(samples: 90 in all
3 groups by node: mean 30, least 0, most 70

    total  total% of mean  node
       70   77.8%   2.33x  a
       20   22.2%   0.67x  b
        0    0.0%   0.00x  c

     flat   flat%       cum    cum%      mean     least      most  function, node
       90  100.0%        90  100.0%        30         0        70  f
       70  100.0%        70  100.0%                                  a
       20  100.0%        20  100.0%                                  b
)");
  EXPECT_EQ(TopAsCsv(table),
            "function,flat,cum,node,flat_mean,flat_least,flat_most,cum_mean,cum_least,cum_most\n"
            "f,70,70,a,30,0,70,30,0,70\nf,20,20,b,30,0,70,30,0,70\n");
}

TEST(TopTest, WhichLabelsMakeOneGroup) {
  const Profile profile = ProfileFromStacks({{"a {k=x,k=y,wait=1 s}", {1}},
                                             {"b {k=y,k=x,wait=1 ms}", {2}},
                                             {"c {k=x,k=x,flat=1 cpu}", {4}}});
  const TopTable table = Top(profile, By({"k", "wait", "flat"}));
  std::vector<std::vector<std::string>> groups;
  for (const TopTable::Group& group : table.groups) groups.push_back(group.values);
  EXPECT_THAT(groups, ElementsAre(ElementsAre("x", "", "1"), ElementsAre("x,y", "1 ms", ""),
                                  ElementsAre("x,y", "1 s", "")));
  EXPECT_THAT(TopAsCsv(table), StartsWith("function,flat,cum,k,wait,label:flat,"));
}

Profile Timed() {
  Profile profile = ProfileFromStacks({{"main;a {node=x}", {3}}, {"main;b {node=y}", {4}}});
  profile.timeline.Add(1000, 0, kUnknownThread, {{0, 1}});
  profile.timeline.Add(1099, 1, kUnknownThread, {{0, 4}});
  profile.timeline.Add(1300, 0, kUnknownThread, {{0, 2}});
  return profile;
}

TEST(TopTest, SlicesCountFromTheFirstSample) {
  TopOptions options;
  options.every_nanos = 100;
  EXPECT_EQ(TopAsCsv(Top(Timed(), options)),
            "time,function,flat,cum\n0,b,4,4\n0,a,1,1\n0,main,0,5\n300,a,2,2\n300,main,0,2\n");
  EXPECT_THAT(TopAsText(Top(Timed(), options)), HasSubstr("(no samples for 200ns)"));
  options.by = {"node"};
  options.limit = 1;
  EXPECT_EQ(TopAsCsv(Top(Timed(), options)),
            "time,function,flat,cum,node\n0,b,4,4,y\n0,a,1,1,x\n300,a,2,2,x\n");
}

TEST(TopTest, SaysWhatIsMissing) {
  CollectedDiagnostics log;
  TopOptions slices;
  slices.every_nanos = 100;
  EXPECT_TRUE(HasReason(ComputeTop(Program(), log, slices).status(), kNoTimes));
  EXPECT_TRUE(HasReason(ComputeTop(Program(), log, By({"node"})).status(), kNoSuchLabel));
  EXPECT_THAT(ComputeTop(Timed(), log, By({"rank"})), FailsWith("only node, timestamp_ns"));
  EXPECT_THAT(ComputeTop(Program(), log, {"x"}), FailsWith("choose from cpu"));

  Profile partly = Timed();
  partly.samples.mutable_value(0, 0) += 7;
  ASSERT_OK(ComputeTop(partly, log, slices));
  EXPECT_THAT(log.warnings(), ElementsAre(StartsWith("50.0% of the cost has no times")));
}

}  // namespace
}  // namespace profconv
