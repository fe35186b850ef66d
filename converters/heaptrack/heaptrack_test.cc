#include "converters/heaptrack/heaptrack.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "tests/support/reader_cases.h"
#include "tests/support/status_matchers.h"

namespace profconv {
namespace {

// main allocates 0x10 bytes at a time, and main;grow 0x100.
constexpr char kHead[] =
    "v 10400 3\nX ./app\ns 3 app\ns 4 main\ns 4 grow\ni 1000 1 2\ni 2000 1 3\nt 1 0\nt 2 1\na 10 "
    "1\na 100 2\n";

TEST(HeaptrackTest, ReplaysTheAllocations) {
  // Peak, allocations, their bytes, temporary ones, and what is left.
  const std::string head = kHead;
  ExpectCases(ConvertHeaptrack,
              {
                  {"a leak", head + "+ 0\n+ 0\n", {{"main", {32, 2, 32, 0, 32}}}},
                  {"freed at once", head + "+ 1\n- 1\n", {{"main;grow", {256, 1, 256, 1, 0}}}},
                  {"the peak is of one moment",
                   head + "+ 1\n+ 0\n- 1\n+ 0\n",
                   {{"main", {16, 2, 32, 0, 32}}, {"main;grow", {256, 1, 256, 0, 0}}}},
                  {"cut in a line", head + "+ 0\n+", {{"main", {16, 1, 16, 0, 16}}}, "cut"},
                  {"another format", "Dear reader,\n", {}, "is not"},
              });
}

TEST(HeaptrackTest, ManyBlocksGiveTheSameOnAnyThreads) {
  constexpr int64_t kRounds = 80000;
  std::string text = kHead;
  for (int i = 0; i < kRounds; ++i) text += "+ 0\n\n+ 1\r\n- 1\n";
  const std::string next_line = absl::StrCat("in:", 12 + 4 * kRounds, ": ");
  for (const int threads : {1, 3}) {
    ASSERT_OK_AND_ASSIGN(const Profile profile, ConvertBytes(ConvertHeaptrack, text, {threads}));
    EXPECT_EQ(StacksOf(profile),
              (Stacks{{"main", {16 * kRounds, kRounds, 16 * kRounds, 0, 16 * kRounds}},
                      {"main;grow", {256, kRounds, 256 * kRounds, kRounds, 0}}}));
    for (const char* bad : {"+ 2\n", "t 1 100000001\n", "- x\n"}) {
      EXPECT_THAT(ConvertBytes(ConvertHeaptrack, text + bad + text, {threads}),
                  FailsWith(next_line + "the line is damaged"));
    }
  }
}

}  // namespace
}  // namespace profconv
