#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "base/reason.h"
#include "converters/reader.h"
#include "converters/stacks/reasons.h"
#include "converters/stacks/stacks.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/stacks/conversion.h"
#include "tests/support/profile_text.h"

namespace profconv {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr absl::string_view kText = "main;parse;lex 30\nmain;parse 10\nmain;new(long) 7\n";

TEST(FoldedTest, ReadsEachLineAsAStack) {
  const struct {
    const char* what;
    const char* text;
    Stacks want;
  } kCases[] = {
      {"equal stacks add up", "a;b 1\na;b 2", {{"a;b", {3}}}},
      {"single frames", "a 1\nb 2\n", {{"a", {1}}, {"b", {2}}}},
      {"names that share a start",
       "a;bc 1\na;b 2\na;b;c 3\nab 4\n",
       {{"a;bc", {1}}, {"a;b", {2}}, {"a;b;c", {3}}, {"ab", {4}}}},
      {"a name ends in a number", "pool 2;run 5 7\nb 1\n", {{"pool 2;run 5", {7}}, {"b", {1}}}},
      {"tabs and more blanks", "a;b\t4\n  a;c    5  \n", {{"a;b", {4}}, {"a;c", {5}}}},
      {"a negative count", "a;b -4\na 2\n", {{"a;b", {-4}}, {"a", {2}}}},
      {"whole numbers as floats", "a;b 1e+06\na 2.0\n", {{"a;b", {1000000}}, {"a", {2}}}},
      {"fractions add up first", "a;b 0.1\na;b 0.2\na;b 0.7\n", {{"a;b", {1}}}},
      {"empty frames", ";a;;b; 3\n", {{"a;b", {3}}}},
      {"no stack", "a;b 1\n 3\n", {{"a;b", {1}}, {"", {3}}}},
      {"comments", "# run 2\na;b 1\n#\n", {{"a;b", {1}}}},
      {"a root that is no comment", " # x;b 1\n#y;b 2\n", {{"# x;b", {1}}, {"#y;b", {2}}}},
      {"suffixes stay", "a_[j];b_[k] 1\n", {{"a_[j];b_[k]", {1}}}},
      {"like a heading", "sh 12 3.000001: x;f 1\n", {{"sh 12 3.000001: x;f", {1}}}},
      {"roots with blanks", "GC Thread#0 4\na;b 1\n", {{"GC Thread#0", {4}}, {"a;b", {1}}}},
      {"prose that calls",
       "wait for it 2\nwait for it;f 1\n",
       {{"wait for it", {2}}, {"wait for it;f", {1}}}},
      {"joined files with marks", "\ufeffa;b 1\r\n\ufeffa;b 2\r\n", {{"a;b", {3}}}},
      {"sums saturate", "a;b 9223372036854775807\na;b 5\n", {{"a;b", {INT64_MAX}}}},
  };
  for (const auto& c : kCases) {
    SCOPED_TRACE(c.what);
    const Converted got = ConvertText(ConvertStacks, c.text);
    EXPECT_EQ(got.problems(), "");
    EXPECT_THAT(SampleTypesOf(got.profile), ElementsAre("samples/count"));
    EXPECT_EQ(StacksOf(got.profile, kWithLabels), c.want);
  }
}

TEST(FoldedTest, LeavesOutWhatIsNoStack) {
  for (const char* line :
       {"$ py-spy record --pid 4100", "ann@web3:~$ head -n 20", "[root@web3 ~]# profile 30",
        "Stacks of the shop, run 2", "2024-05-01 12:00:01 attempt 3", "Total: 47", "main;lex",
        "main;lex x", "main;lex 9223372036854775808"}) {
    SCOPED_TRACE(line);
    const Converted got = ConvertText(ConvertStacks, absl::StrCat(line, "\n", kText));
    EXPECT_THAT(got.warnings, HasSubstr("in:1: left out 1 line"));
    EXPECT_EQ(StacksOf(got.profile), StacksOf(ConvertText(ConvertStacks, kText).profile));
  }
}

TEST(FoldedTest, TakesTwoNumbersForADifferenceOnlyOnEvidence) {
  const struct {
    const char* what;
    const char* text;
    FoldedCounts counts;
    Stacks want;
  } kCases[] = {
      {"no evidence", "main;worker 1 40\nmain;pool 2 60\n", FoldedCounts::kGuess, {}},
      {"one line", "main;worker 1 40\n", FoldedCounts::kGuess, {}},
      {"told one", "a;b 1 5\n", FoldedCounts::kOne, {{"a;b 1", {5}}}},
      {"told two", "a;b 1 5\na;b 2 7\n", FoldedCounts::kTwo, {{"a;b", {9}}}},
      {"a stack repeats",
       "a;b 1 5\na;b 2 7\n",
       FoldedCounts::kGuess,
       {{"a;b 1", {5}}, {"a;b 2", {7}}}},
      {"a stack is gone",
       "a;b 9 0\na;c 2 7\n",
       FoldedCounts::kGuess,
       {{"a;b", {-9}}, {"a;c", {5}}}},
      {"the short name calls",
       "a 1 2\na;c 2 7\n",
       FoldedCounts::kGuess,
       {{"a", {1}}, {"a;c", {5}}}},
      {"the long name calls",
       "a 1 2\na 1;c 2 7\n",
       FoldedCounts::kGuess,
       {{"a 1", {2}}, {"a 1;c 2", {7}}}},
  };
  for (const auto& c : kCases) {
    SCOPED_TRACE(c.what);
    StacksOptions options;
    options.counts = c.counts;
    const Converted got = ConvertText(ConvertStacks, c.text, options);
    EXPECT_EQ(StacksOf(got.profile), c.want);
    EXPECT_EQ(HasReason(got.status, kTwoNumbers), c.want.empty());
    EXPECT_EQ(got.reason == kTwoNumbers, !c.want.empty() && c.counts == FoldedCounts::kGuess);
  }
}

TEST(FoldedTest, MarksTheCountsBeforeAsTheBase) {
  EXPECT_EQ(StacksOf(ConvertText(ConvertStacks, "a 3 5\na;b 1 2\n").profile, kWithLabels),
            (Stacks{{"a", {5}},
                    {"a {pprof::base=true}", {-3}},
                    {"a;b", {2}},
                    {"a;b {pprof::base=true}", {-1}}}));
}

TEST(FoldedTest, KeepsTheProportionsOfFractionsInASmallerUnit) {
  const struct {
    CountType type;
    const char* text;
    const char* want_type;
    int64_t b, c;
  } kCases[] = {
      {{"alloc_space", "bytes"}, "a;b 8\na;c 16\n", "alloc_space/bytes", 8, 16},
      {{}, "a;b 0.25\na;c 2\n", "samples/microcount", 250'000, 2'000'000},
      {{}, "a;b 1e-6\na;c 1.5e-6\n", "samples/nanocount", 1000, 1500},
      {{"wall", "milliseconds"}, "a;b 0.25\na;c 2\n", "wall/nanoseconds", 250'000, 2'000'000},
      {{}, "a;b 0.5\na;c 1e14\n", "samples/millicount", 500, 100'000'000'000'000'000},
  };
  for (const auto& c : kCases) {
    SCOPED_TRACE(c.want_type);
    StacksOptions options;
    options.type = c.type;
    const Converted got = ConvertText(ConvertStacks, c.text, options);
    EXPECT_THAT(SampleTypesOf(got.profile), ElementsAre(c.want_type));
    EXPECT_EQ(StacksOf(got.profile), (Stacks{{"a;b", {c.b}}, {"a;c", {c.c}}}));
    EXPECT_EQ(got.reason == kFractionalCounts, c.type.is_default());
    EXPECT_EQ(got.profile.comments.empty(), c.type.unit == "bytes");
  }
}

TEST(FoldedTest, GivesNoSystemNameForPprofToShorten) {
  const Profile profile = ConvertText(ConvertStacks, "<module>;<lambda> 1\n").profile;
  ASSERT_EQ(profile.functions.size(), 2);
  for (const Function& function : profile.functions) EXPECT_EQ(function.system_name, 0);
}

TEST(FoldedTest, ReadsAFirstNameThatIsLongerThanAPreview) {
  const std::string stack = std::string(600 << 10, 'n') + ";leaf";
  EXPECT_TRUE(StacksOf(ConvertText(ConvertStacks, stack + " 3\n").profile) ==
              (Stacks{{stack, {3}}}));
}

TEST(FoldedTest, ReadsItAsPeopleSaveIt) {
  const std::string clean = DumpProfile(ConvertText(ConvertStacks, kText).profile);
  for (const std::string& text : WaysOfSaving(kText)) {
    const Converted got = ConvertText(ConvertStacks, text);
    EXPECT_EQ(got.problems(), "") << text;
    EXPECT_EQ(DumpProfile(got.profile), clean) << text;
  }
}

TEST(FoldedTest, IsNoFallback) {
  for (const char* text :
       {"", "Dear reader,\nthis is prose.\n", "Chapter 1\nIt was late,\nand dark.\n",
        "{\"a\": 1,\n \"b\": 2\n}\n", "  libc.so`read+0x1\n  app`main+0x2\n   12\n",
        "Attaching 1 probe...\n\n@[\n    idle+6\n]: 12\n",
        "12:00:01 GET /cart status 200\n12:00:02 GET /pay status 404\n"}) {
    EXPECT_TRUE(HasReason(ConvertText(ConvertStacks, text).status, kNotThisFormat)) << text;
  }
}

}  // namespace
}  // namespace profconv
