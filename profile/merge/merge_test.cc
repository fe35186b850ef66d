#include "profile/merge.h"

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/profile_text.h"
#include "tests/support/random_profile.h"
#include "tests/support/status_matchers.h"

namespace profconv {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// The inputs are named p0, p1 and so on.
Profile Sum(const std::vector<Profile>& inputs, absl::string_view source_label = "") {
  Merger merger(source_label);
  for (size_t i = 0; i < inputs.size(); ++i) EXPECT_OK(merger.Add(inputs[i], absl::StrCat("p", i)));
  Diagnostics silent;
  return std::move(merger).Finish(silent);
}

absl::StatusOr<Profile> Difference(const Profile& before, const Profile& after) {
  Merger merger;
  RETURN_IF_ERROR(merger.Add(after, "after"));
  RETURN_IF_ERROR(merger.Subtract(before, "before"));
  Diagnostics silent;
  return std::move(merger).Finish(silent);
}

// Every value is 1.
Profile OfTypes(const std::vector<std::string>& types) {
  return ProfileFromStacks({{"f", std::vector<int64_t>(types.size(), 1)}}, types);
}

TEST(MergeTest, TypesMatchByNameOrMeaningInTheFinestUnit) {
  const struct {
    const char* what;
    std::vector<std::string> a, b, types;
    std::vector<int64_t> values;
  } kCases[] = {
      {"any order", {"n/count", "t/ms"}, {"t/us", "n/count"}, {"n/count", "t/us"}, {2, 1001}},
      {"a new type", {"n/count"}, {"s/bytes"}, {"n/count", "s/bytes"}, {1, 1}},
      {"one name twice",
       {"n/count", "n/bytes"},
       {"n/count", "n/kb"},
       {"n/count", "n/bytes"},
       {2, 1025}},
      {"precision",
       {"cycles_event/count"},
       {"cycles:ppp_event/count"},
       {"cycles_event/count"},
       {2}},
      {"scope",
       {"cs_event/count"},
       {"cs:u_event/count"},
       {"cs_event/count", "cs:u_event/count"},
       {1, 1}},
      {"a heap",
       {"space/bytes"},
       {"alloc_space/bytes", "inuse_space/bytes"},
       {"inuse_space/bytes", "alloc_space/bytes"},
       {2, 1}},
      {"names go first",
       {"cs_event/count", "cs:p_event/count"},
       {"cs:p_event/count"},
       {"cs_event/count", "cs:p_event/count"},
       {1, 2}},
  };
  for (const auto& c : kCases) {
    SCOPED_TRACE(c.what);
    const Profile sum = Sum({OfTypes(c.a), OfTypes(c.b)});
    EXPECT_EQ(SampleTypesOf(sum), c.types);
    EXPECT_EQ(StacksOf(sum), (Stacks{{"f", c.values}}));
  }
}

TEST(MergeTest, RefusesTypesThatCannotBeCompared) {
  Merger merger;
  ASSERT_OK(merger.Add(OfTypes({"cost/seconds"}), "time"));
  const absl::Status units = merger.Add(OfTypes({"cost/bytes"}), "size");
  EXPECT_THAT(units, FailsWith(R"(size: sample type "cost" is in "bytes")"));
  EXPECT_TRUE(HasReason(units, kTypesDiffer));
  EXPECT_TRUE(HasReason(merger.Subtract(OfTypes({"space/bytes"}), "heap"), kTypesDiffer));
  Diagnostics silent;
  EXPECT_EQ(StacksOf(std::move(merger).Finish(silent)), (Stacks{{"f", {1}}}));
}

TEST(MergeTest, WarnsOfAMissingTypeAndKeepsTheFirstDefault) {
  CollectedDiagnostics log;
  Merger merger;
  ASSERT_OK(merger.Add(OfTypes({"n/count"}), "a"));
  ASSERT_OK(merger.Add(OfTypes({"n/count", "space/bytes"}), "b"));
  ASSERT_OK(merger.Add(OfTypes({"n/count"}), "c"));
  EXPECT_EQ(std::move(merger).Finish(log).DefaultSampleType(), 0);
  EXPECT_THAT(log.warnings(),
              ElementsAre(HasSubstr(R"(a and 1 other input lack the sample type "space" of b)")));
}

TEST(MergeTest, ManyTypesStayApart) {
  Merger merger;
  for (int i = 0; i < 1000; ++i) {
    ASSERT_OK(merger.Add(
        ProfileFromStacks({{absl::StrCat("f", i), {i + 1}}}, {absl::StrCat("t", i, "/count")}),
        ""));
  }
  CollectedDiagnostics log;
  const Profile sum = std::move(merger).Finish(log);
  EXPECT_EQ(sum.samples.value(777, 777), 778);
  EXPECT_EQ(sum.samples.value(777, 776), 0);
  EXPECT_EQ(log.warnings().size(), 11);
}

TEST(MergeTest, DifferentEventsHaveNoPeriod) {
  std::vector<Profile> inputs;
  for (const char* event : {"cycles", "faults", "cycles"}) {
    Profile& input = inputs.emplace_back(OfTypes({"n/count"}));
    input.period_type = {input.strings.Intern(event), input.strings.Intern("count")};
    input.period = static_cast<int64_t>(inputs.size());
  }
  EXPECT_EQ(Sum({inputs[0], inputs[2]}).period, 3);
  EXPECT_EQ(Sum(inputs).period, 0);
}

TEST(MergeTest, SumsSaturateAndWhatCancelsOutIsGone) {
  const Profile large = ProfileFromStacks({{"f", {INT64_MAX / 2}}, {"g", {INT64_MIN}}});
  EXPECT_EQ(StacksOf(Sum({large, large, large})), (Stacks{{"f", {INT64_MAX}}, {"g", {INT64_MIN}}}));
  const Profile sum = Sum({ProfileFromStacks({{"main;gone", {2}}, {"main", {1}}}),
                           ProfileFromStacks({{"main;gone", {-2}}})});
  EXPECT_EQ(sum.functions.size(), 1);
}

TEST(MergeTest, DropFramesCutsOnlyItsOwnInput) {
  const Profile plain = ProfileFromStacks({{"main;malloc;inner", {1}}});
  Profile heap = ProfileFromStacks({{"main;malloc;inner", {10}}});
  heap.drop_frames = heap.strings.Intern("malloc");
  for (const Profile& sum : {Sum({heap, plain}), Sum({plain, heap})}) {
    EXPECT_EQ(StacksOf(sum), (Stacks{{"main", {10}}, {"main;malloc;inner", {1}}}));
    EXPECT_EQ(sum.drop_frames, 0);
  }
  const Profile heaps = Sum({heap, heap});
  EXPECT_EQ(StacksOf(heaps), (Stacks{{"main;malloc;inner", {20}}}));
  EXPECT_EQ(heaps.strings[heaps.drop_frames], "malloc");
}

TEST(MergeTest, AnyGroupingGivesTheSame) {
  for (uint64_t seed = 0; seed < 15; seed += 3) {
    const Profile a = RandomProfile(seed);
    const Profile b = RandomProfile(seed + 1);
    const Profile c = RandomProfile(seed + 2);
    const std::string want = DumpProfile(Sum({a, b, c}));
    EXPECT_EQ(DumpProfile(Sum({Sum({a, b}), c})), want);
    EXPECT_EQ(DumpProfile(Sum({a, Sum({b, c})})), want);
    EXPECT_EQ(DumpProfile(Sum({Profile(), a, b, Profile(), c})), want);
  }
}

TEST(MergeTest, EverySourceIsLabelledEvenIfIdle) {
  const Profile sum =
      Sum({ProfileFromStacks({{"f {node=old}", {1}}}), ProfileFromStacks({})}, "node");
  EXPECT_EQ(StacksOf(sum, kWithLabels), (Stacks{{"f {node=p0}", {1}}, {" {node=p1}", {0}}}));
}

TEST(MergeTest, TimelinesAreJoinedInOrderAndInOneUnit) {
  Profile a = ProfileFromStacks({{"f", {1}}}, {"t/ms"});
  a.timeline.Add(20, 0, kUnknownThread, {{0, 1}});
  Profile b = ProfileFromStacks({{"g", {5}}}, {"t/us"});
  b.timeline.Add(10, 0, kUnknownThread, {{0, 5}});
  const Profile sum = Sum({a, b});
  std::vector<std::string> events;
  for (const Timeline::Event& event : sum.timeline.events()) {
    events.push_back(
        absl::StrCat(event.time, " ", event.sample, " ", sum.timeline.value(event, 0)));
  }
  EXPECT_THAT(events, ElementsAre("10 1 5", "20 0 1000"));
}

struct Place {
  uint64_t start;
  const char* file;
  const char* build_id = "";
  uint64_t offset = 0;
  uint64_t size = 0x1000;
};

// One sample, 16 bytes into the mapping.
Profile At(const Place& place) {
  Profile profile = ProfileFromStacks({{absl::StrCat("0x", absl::Hex(place.start + 16)), {1}}});
  profile.mappings.push_back({RuntimeAddress(place.start), RuntimeAddress(place.start + place.size),
                              FileOffset(place.offset), profile.strings.Intern(place.file),
                              profile.strings.Intern(place.build_id)});
  profile.locations[0].mapping = 0;
  return profile;
}

TEST(MergeTest, OnlyOneFileCombinesAcrossAddresses) {
  constexpr uint64_t kKernel = 0xffffffff81000000;
  constexpr uint64_t kMoved = kKernel + 0x200000;
  const struct {
    const char* what;
    Place a, b;
    bool combines;
  } kCases[] = {
      {"by build ID", {0x5000, "/a", "ab"}, {0x9000, "/copy", "ab", 0, 0x2000}, true},
      {"by path", {0x5000, "/a"}, {0x9000, "/a"}, true},
      {"zeros are no ID", {0x5000, "/a"}, {0x9000, "/a", "0000"}, true},
      {"another build", {0x5000, "/a", "ab"}, {0x9000, "/a", "cd"}, false},
      {"another size", {0x5000, "/a"}, {0x9000, "/a", "", 0, 0x3000}, false},
      {"another segment", {0x5000, "/a"}, {0x9000, "/a", "", 0x4000}, false},
      {"no load address", {0, "/a", "ab"}, {0x9000, "/a", "ab"}, false},
      {"anonymous", {0x5000, "//anon"}, {0x9000, "//anon"}, false},
      {"a module", {kKernel, "[xfs]"}, {kMoved, "[xfs]"}, false},
      {"the kernel",
       {kKernel, "[kernel.kallsyms]_text", "ab", kKernel},
       {kMoved, "[kernel.kallsyms]_text", "ab", kMoved},
       false},
  };
  for (const auto& c : kCases) {
    SCOPED_TRACE(c.what);
    Stacks want = StacksOf(At(c.a));
    if (c.combines) want.begin()->second = {2};
    if (!c.combines) want.merge(StacksOf(At(c.b)));
    const Profile sum = Sum({At(c.a), At(c.b)});
    EXPECT_EQ(StacksOf(sum), want);
    EXPECT_EQ(CommentsOf(sum), std::vector<std::string>(c.combines ? 1 : 0, "#rebased /a"));
  }
}

TEST(MergeTest, TheMarkOfAMoveFollowsItsFile) {
  Profile copy = At({0x5000, "/copy", "ab"});
  EXPECT_THAT(CommentsOf(Sum({At({0x5000, "/a", "ab"}), copy})), IsEmpty());
  copy.AddComment("#rebased /copy");
  EXPECT_THAT(CommentsOf(Sum({At({0x5000, "/a", "ab"}), copy})), ElementsAre("#rebased /a"));
}

TEST(MergeTest, AProcessHasOneMappingForItsGeneratedCode) {
  const Profile high = At({0x9000, "/tmp/perf-7.map", "", 0x9000});
  const Profile sum = Sum({high, At({0x5000, "/tmp/perf-7.map", "", 0x5000}), high});
  EXPECT_EQ(StacksOf(sum), (Stacks{{"0x5010", {1}}, {"0x9010", {2}}}));
  EXPECT_THAT(DumpProfile(sum), HasSubstr("mapping 5000-a000 offset=5000"));
  EXPECT_EQ(sum.mappings.size(), 1);
}

TEST(DifferenceTest, NegatesAndLabelsTheBaseAndOpensOnACommonType) {
  ASSERT_OK_AND_ASSIGN(const Profile change,
                       Difference(OfTypes({"n/count"}), OfTypes({"n/count", "t/ms"})));
  EXPECT_EQ(StacksOf(change, kWithLabels),
            (Stacks{{"f", {1, 1}}, {"f {pprof::base=true}", {-1, 0}}}));
  EXPECT_EQ(change.DefaultSampleType(), 0);
}

TEST(DifferenceTest, NormalizingKeepsSmallValuesInSum) {
  const std::vector<std::string> types = {"n/count", "other/count"};
  std::vector<std::pair<std::string, std::vector<int64_t>>> ones;
  for (int i = 0; i < 100; ++i) ones.push_back({absl::StrCat("f {i=", i, "}"), {1, 1}});
  ASSERT_OK_AND_ASSIGN(Profile change, Difference(ProfileFromStacks({{"main", {40, 0}}}, types),
                                                  ProfileFromStacks(ones, types)));
  NormalizeDifference(change);
  EXPECT_EQ(StacksOf(change), (Stacks{{"f", {40, 100}}, {"main", {-40, 0}}}));
}

TEST(MergeFilesTest, ResultMessagesAndErrorsAreInOrderAtAnyNumberOfThreads) {
  MergeOptions options;
  options.load = [](const std::string& path, Diagnostics& log) -> absl::StatusOr<Profile> {
    log.Note(path);
    if (path.size() > 1) return absl::NotFoundError(path);
    return RandomProfile(path[0]);
  };
  const std::vector<std::string> paths = {"a", "b", "c", "d", "e", "f"};
  std::vector<std::string> dumps;
  for (const int threads : {1, 4}) {
    options.threads = threads;
    CollectedDiagnostics log;
    ASSERT_OK_AND_ASSIGN(const Profile sum, MergeFiles(paths, log, options));
    dumps.push_back(DumpProfile(sum));
    EXPECT_EQ(log.notes(), paths);
    EXPECT_THAT(MergeFiles({"a", "first", "second"}, log, options), FailsWith("first"));
    EXPECT_THAT(MergeFiles({"-", "-"}, log, options), FailsWith("only once"));
  }
  EXPECT_EQ(dumps[0], dumps[1]);
}

}  // namespace
}  // namespace profconv
