#include "converters/legacy/legacy.h"

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "converters/legacy/testing.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/stacks/conversion.h"
#include "tests/support/profile_text.h"

namespace profconv::legacy {
namespace {

using ::testing::HasSubstr;

constexpr char kHeap[] =
    "heap profile: 3: 24 [3: 24] @ heapprofile\n1: 8 [1: 8] @ 0x401011\n2: 16 [2: 16] @ 0x401021 "
    "0x401031\n";
constexpr char kCounts[] =
    "a profile: total 3\n1 @ 0x11\n# labels: {\"k\":\"v\"}\n#\t0x10\tf+0x1\ta.go:3\n2 @ 0x21\n";
constexpr char kJemalloc[] =
    "heap_v2/1\nt*: 3: 24 [0: 0]\n@ 0x11\nt*: 1: 8 [0: 0]\n@ 0x21\nt*: 2: 16 [0: 0]\n";
constexpr char kThreadz[] =
    "--- threadz 1 ---\n--- Thread 7f (name: a/1) stack: ---\n PC: 0x10: f(int)\n 0x21\n";

std::vector<std::string> Texts() {
  return {
      absl::StrCat(kHeap, "\nMAPPED_LIBRARIES:\n", kMap),
      kCounts,
      kJemalloc,
      kThreadz,
      "--- contention:\ncycles/second=1000\n5 1 @ 0x11\n",
      "--- heapz 1 ---\nformat = java\nresolution = bytes\n64 2 @ 0x3\n\n0x3 a.B.c (B.java:1)\n",
      absl::StrCat("--- symbol\nbinary=app\n0x401030 a::f<int>()--g\n---\n--- profile\n", kHeap)};
}

std::vector<uint64_t> Records() { return {1, 2, 0x401010, 0x401021, 2, 1, 0x401030}; }

TEST(LegacyTest, ReadsItAsPeopleSaveIt) {
  for (const std::string& clean : Texts()) {
    std::vector<std::string> texts = WaysOfSaving(clean);
    texts.push_back("\n%warn Old data.\nUsing local file app.\n# 12.5: a;b 1\n" + clean);
    for (const std::string& text : texts) {
      EXPECT_EQ(DumpProfile(ConvertWhole(text)), DumpProfile(ConvertWhole(clean))) << text;
    }
  }
}

TEST(LegacyTest, PassesOnWhatTheProfilerSaysBeforeBinaryData) {
  const Converted got =
      ConvertText(ConvertLegacy, "%warn Timer\n%warn is slow.\n" + CpuProfile(Records()));
  EXPECT_EQ(DumpProfile(got.profile), DumpProfile(ConvertWhole(CpuProfile(Records()))));
  EXPECT_THAT(got.notes, HasSubstr("says: Timer is slow."));
}

TEST(LegacyTest, SumsJoinedProfiles) {
  std::vector<std::string> texts = Texts();
  texts.push_back(CpuProfile(Records()));
  for (const std::string& text : texts) {
    Stacks want = StacksOf(ConvertWhole(text));
    for (auto& [stack, values] : want) {
      for (int64_t& value : values) value *= 2;
    }
    const char* const mark = text[0] == '\0' ? "" : "\ufeff";
    EXPECT_EQ(StacksOf(ConvertWhole(absl::StrCat(text, mark, text))), want) << text;
  }
}

TEST(LegacyTest, JoinedProfilesKeepTheEvidenceOfWhichFileRan) {
  const Profile profile = ConvertWhole(CpuProfile(Records()) + CpuProfile(Records()));
  EXPECT_EQ(profile.mappings.at(0).inode, 11);
}

TEST(LegacyTest, ABadRowNamesItsLineAndSpoilsNoOther) {
  for (const char* row : {"1: 8 [1: 8] @ 0x40zz", "1: 8 [1: 8] @ 0x11112222333344445",
                          "1: 9223372036854775808 [1: 8] @ 0x11", "0: 8 [0: 8] @ 0x11",
                          "1: 8 [1: 8]", "10 20", "\x1b[2J"}) {
    const Converted got = ConvertText(
        ConvertLegacy, absl::StrReplaceAll(kHeap, {{"\n2:", absl::StrCat("\n", row, "\n2:")}}));
    EXPECT_EQ(DumpProfile(got.profile), DumpProfile(ConvertWhole(kHeap))) << row;
    EXPECT_THAT(got.warnings, ::testing::MatchesRegex("in:3: skipped [ -~]*\n"));
  }
}

TEST(LegacyTest, KeepsWhatIsWholeAndSaysWhatIsNot) {
  const std::string cpu = CpuRecords(Records());
  const Stacks first = {{"0x401020;0x401010", {1, 10'000'000}}};
  const Stacks both = StacksOf(ConvertWhole(CpuProfile(Records())));
  const auto repeated = [](const char* piece, int times) {
    std::string text;
    for (int i = 0; i < times; ++i) text += piece;
    return text;
  };
  const struct {
    const char* what;
    std::string text;
    const char* warning;
    Stacks want;
  } kCases[] = {
      {"a bad row's comments",
       absl::StrReplaceAll(kCounts, {{"\n# labels", "\n1 @ oops\n# labels"}}),
       "in:3: skipped",
       {{"0x10", {1}}, {"0x20", {2}}}},
      {"a bad stack's counts",
       absl::StrReplaceAll(kJemalloc, {{"@ 0x21", "? 0x21"}}),
       "in:5: skipped",
       {{"0x10", {1, 8}}}},
      {"too deep a stack",
       absl::StrReplaceAll(kJemalloc, {{" 0x21", repeated(" 0x21", 4097)}}),
       "up to 4096",
       {{"0x10", {1, 8}}}},
      {"many bad rows",
       kCounts + repeated("bad\n", 500),
       "490 more bad lines",
       {{"f", {1}}, {"0x20", {2}}}},
      {"rows short of the total", "a profile: total 3\n1 @ 0x11\n", "cut short", {{"0x10", {1}}}},
      {"the same in a heap",
       "heap profile: 3: 24 [3: 24] @ heapprofile\n1: 8 [1: 8] @ 0x11\n",
       "cut short",
       {{"0x10", {1, 8}}}},
      {"a killed process", cpu, "cut short", both},
      {"half a record", cpu.substr(0, cpu.size() - 12), "cut short", first},
      {"a damaged record", cpu + Words({1, 1000, 0x401040, 0, 1, 0}) + kMap, "byte 96 is damaged",
       both},
      {"a vast one", cpu + Words({1, uint64_t{1} << 60, 0x401040, 0, 1, 0}) + kMap,
       "byte 96 is damaged", both},
  };
  for (const auto& c : kCases) {
    SCOPED_TRACE(c.what);
    const Converted got = ConvertText(ConvertLegacy, c.text);
    EXPECT_THAT(got.warnings, HasSubstr(c.warning));
    EXPECT_EQ(StacksOf(got.profile), c.want);
    if (absl::EndsWith(c.text, kMap)) {
      EXPECT_FALSE(got.profile.mappings.empty());
    }
  }
}

TEST(LegacyTest, GivesAProfileOrNamesTheInputAfterAnyDamage) {
  std::vector<std::string> wholes = Texts();
  wholes.push_back(CpuProfile(Records()));
  for (const std::string& whole : wholes) {
    for (const std::string& text : WaysOfDamage(whole)) {
      const Converted got = ConvertText(ConvertLegacy, text);
      EXPECT_TRUE(got.status.ok() ? !got.profile.sample_types.empty()
                                  : absl::StartsWith(got.status.message(), "in"))
          << text;
    }
  }
}

TEST(LegacyTest, RefusesWhatNothingCanBeReadFrom) {
  const struct {
    std::string text;
    const char* error;
  } kCases[] = {
      {"", "is empty"},
      {"main;f 3\n", "is not a legacy"},
      {"\nheap profile: 1: 8 [1: 8] @ cheese\n", "in:2: expected"},
      {CpuRecords(Records(), 0), "period of 0"},
      {kCounts + std::string(size_t{17} << 20, '1'), "16 MiB"},
  };
  for (const auto& c : kCases) {
    EXPECT_THAT(std::string(ConvertText(ConvertLegacy, c.text).status.message()),
                HasSubstr(c.error));
  }
}

}  // namespace
}  // namespace profconv::legacy
