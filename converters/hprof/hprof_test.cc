#include "converters/hprof/hprof.h"

#include <cstddef>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/stacks/conversion.h"
#include "tests/support/profile_text.h"

namespace profconv {
namespace {

using ::testing::HasSubstr;

constexpr char kTraces[] = R"(JAVA PROFILE 1.0.1, created Sun Jan 13 05:57:30 2013

TRACE      represents a stack.
CPU SAMPLES is a table.
--------
THREAD START (obj=5000012d, id = 7, name="a, "b"", group="main")
TRACE 1: (thread=7)
	a.Cart.<init>(<Unknown Source>:Unknown line)
	a.Shop.main(Shop.java:12)
TRACE 2:
	java/lang/Object.wait(Object.java:Native method)
TRACE 3:
	<empty>
)";
constexpr char kFirst[] = "a.Shop.main:12;a.Cart.<init> {thread_comm=a, \"b\"}";
constexpr char kSamples[] = R"(CPU SAMPLES BEGIN (total = 5) Sun Jan 13 05:57:35 2013
rank   self  accum   count trace method
   1 60.00% 60.00%       3     1 a.Cart.<init>
   2 40,00% 100,00%      2     2 java.lang.Object.wait
CPU SAMPLES END
)";

TEST(HprofTest, GivesEachTableItsTypesHoweverItWasSaved) {
  const struct {
    const char* what;
    std::string tables;
    std::vector<std::string> types;
    Stacks want;
  } kCases[] = {
      {"samples", kSamples, {"samples/count"}, {{kFirst, {3}}, {"java/lang/Object.wait", {2}}}},
      {"times are shares, and the count is calls",
       "CPU TIME (ms) BEGIN (total = 200) Sun\n 1 12,50% 12,50% 9 1 a.Cart.<init>\nCPU TIME (ms) "
       "END\n",
       {"time/nanoseconds", "calls/count"},
       {{kFirst, {25'000'000, 9}}}},
      {"sites, after a dump",
       "HEAP DUMP BEGIN (1 objects, 8 bytes) Sun\nOBJ 1 (sz=8, trace=3, class=a@1)\nHEAP DUMP END\n"
       "SITES BEGIN (ordered by live bytes) Sun\n percent live alloc'ed stack class\n"
       " 1 80.00% 80.00% 64 2 96 3 3 byte[]\n 2 20.00% 100.00% 16 1 16 1 0 [C\nSITES END\n",
       {"inuse_space/bytes", "inuse_objects/count", "alloc_space/bytes", "alloc_objects/count"},
       {{" {class=byte[]}", {64, 2, 96, 3}}, {" {class=[C}", {16, 1, 16, 1}}}},
      {"monitors",
       "MONITOR TIME BEGIN (total = 4 ms) Sun\n 1 50.00% 50.00% 6 3 a.Lock (Java)\nMONITOR TIME "
       "END\n",
       {"delay/nanoseconds", "contentions/count"},
       {{" {class=a.Lock}", {2'000'000, 6}}}},
      {"a later table replaces an earlier one",
       absl::StrCat(kSamples,
                    "CPU SAMPLES BEGIN (total = 8) Sun\n 1 100% 100% 8 1 f\nCPU SAMPLES END\n"),
       {"samples/count"},
       {{kFirst, {8}}}},
  };
  for (const auto& c : kCases) {
    SCOPED_TRACE(c.what);
    for (const std::string& text : WaysOfSaving(kTraces + c.tables)) {
      const Converted got = ConvertText(ConvertHprof, text);
      ASSERT_EQ(got.problems(), "");
      ASSERT_EQ(SampleTypesOf(got.profile), c.types);
      ASSERT_EQ(StacksOf(got.profile, {true, true}), c.want);
    }
  }
}

TEST(HprofTest, SaysWhatIsMissing) {
  const struct {
    const char* rows;
    const char* message;
  } kCases[] = {
      {" 1 60% 60% 3 1 f\n 2 40% 100% 2 2", "is cut short"},
      {" 1 60% 60% 3 1 f\n 2 40% 100% 2 ? g\nCPU SAMPLES END\n", "in:16: left out 1 line"},
      {" 1 60% 60% 3 1 f\nCPU SAMPLES END\n", "3 of the 5 samples"},
  };
  for (const auto& c : kCases) {
    const Converted got = ConvertText(
        ConvertHprof, absl::StrCat(kTraces, "CPU SAMPLES BEGIN (total = 5) Sun\n", c.rows));
    EXPECT_THAT(got.warnings + got.notes, HasSubstr(c.message));
    EXPECT_EQ(StacksOf(got.profile, {true, true}), (Stacks{{kFirst, {3}}}));
  }
}

TEST(HprofTest, KeepsTheCostOfATraceThatIsNotListed) {
  const Converted got = ConvertText(
      ConvertHprof,
      absl::StrCat(kTraces,
                   "CPU SAMPLES BEGIN (total = 2) Sun\n 1 100% 100% 2 99 g\nCPU SAMPLES END\n"));
  EXPECT_THAT(got.warnings, HasSubstr("lacks the traces of 1 row"));
  EXPECT_EQ(StacksOf(got.profile), (Stacks{{"", {2}}}));
}

TEST(HprofTest, RefusesWhatHasNoCosts) {
  const struct {
    std::string text;
    const char* error;
  } kCases[] = {
      {std::string("JAVA PROFILE 1.0.2") + '\0' + "1234", "is a binary Java heap dump"},
      {kTraces, "before its first table"},
      {"main;f 3\n", "is not an HPROF text"},
  };
  for (const auto& c : kCases) {
    EXPECT_THAT(ConvertText(ConvertHprof, c.text).problems(), HasSubstr(c.error));
  }
}

TEST(HprofTest, GivesOnlyTrueRowsOfACutFile) {
  const std::string whole = absl::StrCat(kTraces, kSamples);
  const Stacks all = StacksOf(ConvertText(ConvertHprof, whole).profile);
  for (size_t size = 0; size + 1 < whole.size(); ++size) {
    const Converted got = ConvertText(ConvertHprof, whole.substr(0, size));
    EXPECT_NE(got.problems(), "") << size;
    EXPECT_THAT(StacksOf(got.profile), ::testing::IsSubsetOf(all)) << size;
  }
}

}  // namespace
}  // namespace profconv
