#include "report/folded.h"

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/profile_text.h"
#include "tests/support/status_matchers.h"

namespace profconv {
namespace {

using Rows = std::vector<std::pair<std::string, std::vector<int64_t>>>;

std::string Folded(const Profile& profile) {
  Diagnostics silent;
  return FoldStacks(profile, silent).value();
}

TEST(FoldedTest, WritesEachStackOfNamesOnce) {
  const struct {
    const char* what;
    Rows rows;
    const char* want;
  } kCases[] = {
      {"nothing", {}, ""},
      {"lines, inlining and labels do not matter",
       {{"a:1;b {k=v}", {1}}, {"a:2|b", {2}}, {"a", {4}}},
       "a 4\na;b 3\n"},
      {"net values, without zeros", {{"a;b", {1}}, {"a;b {k=v}", {-1}}, {"a;c", {-2}}}, "a;c -2\n"},
      {"the order of bytes",
       {{"f;g", {1}}, {"f.cold;g", {1}}, {"f", {1}}, {"f<a>", {1}}, {"é", {1}}, {"Z", {1}}},
       "Z 1\nf 1\nf.cold;g 1\nf;g 1\nf<a> 1\né 1\n"},
      {"no name", {{"", {1}}, {"0x10", {2}}}, "[no stack] 1\n[unknown] 2\n"},
      {"a line break", {{"a\nb", {1}}}, "a\\x0ab 1\n"},
      {"a root like a comment",
       {{"# x;f", {1}}, {"f;# x", {2}}, {"#", {3}}, {"#x", {4}}},
       " # 3\n # x;f 1\n#x 4\nf;# x 2\n"},
  };
  for (const auto& c : kCases) EXPECT_EQ(Folded(ProfileFromStacks(c.rows)), c.want) << c.what;
}

TEST(FoldedTest, NamesThatAreWrittenAlikeCombine) {
  Profile profile = ProfileFromStacks({{"x;f", {1}}, {"La:;f", {2}}});
  profile.functions[0].name = profile.strings.Intern("La;");
  EXPECT_EQ(Folded(profile), "La:;f 3\n");
}

TEST(FoldedTest, HonoursDropFrames) {
  Profile profile = ProfileFromStacks({{"main;malloc;inner", {1}}, {"main", {2}}});
  profile.drop_frames = profile.strings.Intern("malloc");
  EXPECT_EQ(Folded(profile), "main 3\n");
}

TEST(FoldedTest, NotesOnlyALeafThatFlamegraphMisreads) {
  CollectedDiagnostics log;
  ASSERT_OK(FoldStacks(ProfileFromStacks({{"pool 2;f2", {1}}, {"a;7", {1}}, {"b ...", {1}}}), log));
  ASSERT_OK(FoldStacks(ProfileFromStacks({{"main;pool 3", {4}}}), log));
  EXPECT_THAT(log.notes(), ::testing::ElementsAre(::testing::HasSubstr("\"pool 3\"")));
}

TEST(FoldedTest, StreamsStacksThatShareTheirFrames) {
  struct Pieces : Sink {
    absl::Status Write(absl::string_view bytes) override {
      ++count;
      text.append(bytes.data(), bytes.size());
      return absl::OkStatus();
    }
    int count = 0;
    std::string text;
  } pieces;
  Rows rows;
  std::map<std::string, int64_t> sums;
  for (int i = 1; i < 1500; ++i) {
    std::string stack = "main";
    for (int rest = i * 7919 % 1000; rest != 0; rest /= 3) {
      absl::StrAppend(&stack, ";", std::string(60, static_cast<char>('a' + rest % 3)));
    }
    rows.push_back({stack, {i}});
    sums[stack + " "] += i;
  }
  std::string want;
  for (const auto& [stack, sum] : sums) absl::StrAppend(&want, stack, sum, "\n");
  Diagnostics silent;
  ASSERT_OK(WriteFoldedStacks(ProfileFromStacks(rows), pieces, silent));
  EXPECT_TRUE(pieces.text == want);
  EXPECT_GT(pieces.count, 1);
}

}  // namespace
}  // namespace profconv
