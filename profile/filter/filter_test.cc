#include "profile/filter.h"

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "profile/filter/nearest_names.h"
#include "profile/filter/times.h"
#include "tests/support/profile_text.h"
#include "tests/support/random_profile.h"
#include "tests/support/status_matchers.h"

namespace profconv {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Options = FilterOptions;
using Step = std::pair<std::vector<std::string> Options::*, std::string>;

Options OptionsOf(const std::vector<Step>& steps) {
  Options options;
  for (const auto& [list, text] : steps) (options.*list).push_back(text);
  return options;
}

Profile Filtered(Profile profile, const Options& options) {
  Diagnostics silent;
  EXPECT_OK(FilterProfile(profile, silent, options));
  return profile;
}

Profile Program() {
  return ProfileFromStacks(
      {{"main;parse|lex", {1}}, {"main;parse", {2}}, {"main;eval;eval;secret", {4}}});
}

TEST(FilterTest, StepsOnFrames) {
  const struct {
    const char* what;
    std::vector<Step> steps;
    Stacks want;
  } kCases[] = {
      {"each focus must match",
       {{&Options::focus, "parse"}, {&Options::focus, "lex"}},
       {{"main;parse|lex", {1}}}},
      {"any ignore may",
       {{&Options::ignore, "lex"}, {&Options::ignore, "eval"}},
       {{"main;parse", {2}}}},
      {"hiding reaches inlined frames",
       {{&Options::hide, "parse"}, {&Options::hide, "eval"}},
       {{"main;lex", {1}}, {"main", {2}}, {"main;secret", {4}}}},
      {"a stack with nothing to show goes", {{&Options::show, "lex"}}, {{"lex", {1}}}},
      {"the outermost is the root", {{&Options::show_from, "eval"}}, {{"eval;eval;secret", {4}}}},
      {"the innermost is the leaf",
       {{&Options::prune_from, "eval|parse"}},
       {{"main;parse", {3}}, {"main;eval;eval", {4}}}},
      {"an empty expression does nothing",
       {{&Options::ignore, ""}, {&Options::tag_focus, ""}},
       StacksOf(Program())},
  };
  for (const auto& c : kCases) {
    SCOPED_TRACE(c.what);
    const Profile profile = Filtered(Program(), OptionsOf(c.steps));
    EXPECT_EQ(StacksOf(profile), c.want);
    EXPECT_EQ(profile.samples.size(), c.want.size());
  }
}

TEST(FilterTest, NothingIsLeftOfADroppedName) {
  for (const Step& step : {Step{&Options::ignore, "eval"}, Step{&Options::hide, "secret"},
                           Step{&Options::prune_from, "eval"}}) {
    const Profile profile = Filtered(Program(), OptionsOf({step}));
    for (StringId id = 0; id < profile.strings.size(); ++id) {
      EXPECT_NE(profile.strings[id], "secret");
    }
  }
}

TEST(FilterTest, WithoutStepsTheContentStays) {
  const Profile before = RandomProfile(3);
  const Profile after = Filtered(before, {});
  EXPECT_EQ(StacksOf(after, kWithLines), StacksOf(before, kWithLines));
  EXPECT_EQ(CommentsOf(after), CommentsOf(before));
  EXPECT_EQ(after.mappings.size(), before.mappings.size());
  EXPECT_EQ(after.strings[after.drop_frames], before.strings[before.drop_frames]);
}

TEST(FilterTest, KeepingNothingIsAWarningAndDroppingNothingANote) {
  Profile profile = Program();
  CollectedDiagnostics log;
  ASSERT_OK(FilterProfile(profile, log,
                          OptionsOf({{&Options::focus, "^prase$"}, {&Options::hide, "zzz"}})));
  EXPECT_THAT(log.warnings(),
              ElementsAre(R"(focus "^prase$" matches no frame; the nearest name is "parse")"));
  EXPECT_THAT(log.notes(), ElementsAre(R"(hide "zzz" matches no frame)"));
}

TEST(FilterTest, FaultsAreFoundWithoutAProfile) {
  std::vector<Options> faulty = {OptionsOf({{&Options::focus, "("}}),
                                 OptionsOf({{&Options::tag_hide, "["}}),
                                 OptionsOf({{&Options::tag_ignore, "k=a,*"}})};
  faulty.emplace_back().labels = {{"key", ""}};
  faulty.emplace_back().rename = {{"(a)", "\\2"}};
  for (const Options& options : faulty) {
    EXPECT_THAT(CheckFilterOptions(options), FailsWith("expected"));
  }
}

TEST(NearestNamesTest, ForgivesSlipsAndCase) {
  const std::vector<absl::string_view> names = {"alloc", "malloc", "ns::Parser::Next", "main"};
  for (const auto& [expression, want] :
       std::vector<std::pair<const char*, const char*>>{{"allok", "alloc malloc"},
                                                        {"^parser::next$", "ns::Parser::Next"},
                                                        {"mian", "main"},
                                                        {"unrelated", ""},
                                                        {"^$", ""}}) {
    EXPECT_EQ(absl::StrJoin(NearestNames(expression, names), " "), want) << expression;
  }
}

Profile Labelled() {
  Profile profile = ProfileFromStacks({{"a {node=seven,cpu=0 cpu,wait=2 seconds}", {1}},
                                       {"b {node=n17,cpu=1 cpu,wait=1500 ms}", {1}},
                                       {"c {node=x,node=y,cpu=-2 cpu}", {1}}});
  profile.samples.ForEachLabel([&](Label& label) {
    if (profile.strings[label.str] == "seven") label.str = profile.strings.Intern("7");
  });
  return profile;
}

TEST(FilterTest, LabelQueries) {
  const std::pair<const char*, const char*> kCases[] = {
      {"node=7", "a"},     {"node=y", "c"},        {"cpu=0,1", "ab"},
      {"cpu=-2,1:", "bc"}, {"cpu=:0", "ac"},       {"wait=2000ms", "a"},
      {"wait=1:2s", "ab"}, {"wait=1500", "b"},     {"wait=1kb:", ""},
      {"1500", ""},        {"node:x,node:y", "c"}, {"cpu=99999999999999999999", ""},
  };
  for (const auto& [query, want] : kCases) {
    std::string kept;
    for (const auto& row :
         StacksOf(Filtered(Labelled(), OptionsOf({{&Options::tag_focus, query}})))) {
      kept += row.first;
    }
    EXPECT_EQ(kept, want) << query;
  }
}

TEST(FilterTest, ANewLabelReplacesAllOfItsKeyAndADroppedKeyIsWhole) {
  Options options = OptionsOf(
      {{&Options::drop_labels, "cpu"}, {&Options::drop_labels, "no"}, {&Options::tag_hide, "^w"}});
  options.labels = {{"node", "z"}};
  EXPECT_EQ(StacksOf(Filtered(Labelled(), options), kWithLabels),
            (Stacks{{"a {node=z}", {1}}, {"b {node=z}", {1}}, {"c {node=z}", {1}}}));
}

TEST(FilterTest, ANodeOutlivesItsFramesButNotAQuery) {
  const Profile nodes = ProfileFromStacks(
      {{"spill {node=a}", {9}}, {"sum {node=a}", {1}}, {"sum {node=b}", {1}}, {"f {node=m}", {1}}});
  const Options options = OptionsOf({{&Options::focus, "spill"}, {&Options::tag_ignore, "node=m"}});
  const Stacks want = {{"spill {node=a}", {9}}, {" {node=b}", {0}}};
  EXPECT_EQ(StacksOf(Filtered(nodes, options), kWithLabels), want);
  EXPECT_EQ(StacksOf(Filtered(Filtered(nodes, options), {}), kWithLabels), want);
}

TEST(FilterTest, TypesAreKeptRenamedAndOrdered) {
  Profile profile = ProfileFromStacks({{"f", {1, 2, 3}}, {"g", {0, 0, 4}}}, {"a/x", "b/y", "c/z"});
  profile.period_type = profile.sample_types[1];
  profile.default_sample_type = profile.period_type.type;
  Options options;
  options.sample_types = {{"b", "new"}, {"0"}};
  const Profile kept = Filtered(profile, options);
  EXPECT_THAT(SampleTypesOf(kept), ElementsAre("new/y", "a/x"));
  EXPECT_EQ(StacksOf(kept), (Stacks{{"f", {2, 1}}}));
  EXPECT_EQ(kept.strings[kept.default_sample_type], "new");
  EXPECT_EQ(kept.strings[kept.period_type.type], "new");

  Diagnostics silent;
  options.sample_types = {{"d"}};
  EXPECT_THAT(FilterProfile(profile, silent, options), FailsWith("a, b, c"));
  options.sample_types = {{"b", "c"}, {"c"}};
  EXPECT_THAT(FilterProfile(profile, silent, options), FailsWith("two sample types"));
}

// `early` at 1000 and 1100, and `late` at 1200 and 1300.
Profile Timed() {
  Profile profile = ProfileFromStacks({{"early", {2}}, {"late", {2}}});
  for (size_t i = 0; i < 4; ++i) {
    profile.timeline.Add(1000 + 100 * static_cast<int64_t>(i), i / 2, kUnknownThread, {{0, 1}});
  }
  profile.time_nanos = 5000;
  profile.duration_nanos = 400;
  return profile;
}

TEST(FilterTest, ASpanHasItsOwnStartAndDuration) {
  using End = TimeSpan::End;
  const struct {
    const char* what;
    TimeSpan span;
    Stacks want;
    int64_t start, duration;
  } kCases[] = {
      {"both ends count",
       {End{100, true}, End{200, true}},
       {{"early", {1}}, {"late", {1}}},
       5100,
       100},
      {"the input's clock", {End{1150}, std::nullopt}, {{"late", {2}}}, 5150, 150},
      {"no longer than the recording", {End{0}, End{9999}}, StacksOf(Timed()), 5000, 400},
      {"between two samples", {End{10, true}, End{20, true}}, {}, 5010, 10},
  };
  for (const auto& c : kCases) {
    SCOPED_TRACE(c.what);
    Options options;
    options.time = c.span;
    const Profile profile = Filtered(Timed(), options);
    EXPECT_EQ(StacksOf(profile), c.want);
    EXPECT_EQ(profile.time_nanos, c.start);
    EXPECT_EQ(profile.duration_nanos, c.duration);
  }
}

TEST(FilterTest, ASpanNeedsTimes) {
  Options options;
  options.time.to = {1, true};
  Profile profile = Program();
  Diagnostics silent;
  EXPECT_TRUE(HasReason(FilterProfile(profile, silent, options), kNoTimes));
}

TEST(FilterTest, TimesStillCountFromASampleThatWasDropped) {
  const Profile late = Filtered(Timed(), OptionsOf({{&Options::focus, "late"}}));
  ASSERT_EQ(late.timeline.events().size(), 2);
  EXPECT_EQ(late.timeline.events()[0].sample, 0);
  EXPECT_EQ(FirstSampleTime(late), 1000);
}

TEST(FilterTest, TimesAreALabel) {
  const Options query = OptionsOf({{&Options::tag_focus, "timestamp_ns=1300:"}});
  EXPECT_TRUE(query.needs_times());
  EXPECT_EQ(StacksOf(Filtered(Timed(), query)), (Stacks{{"late", {1}}}));
  const Profile untimed = Filtered(Timed(), OptionsOf({{&Options::drop_labels, "timestamp_ns"}}));
  EXPECT_THAT(untimed.timeline.events(), IsEmpty());
  EXPECT_EQ(StacksOf(untimed), StacksOf(Timed()));
}

}  // namespace
}  // namespace profconv
