#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "converters/legacy/legacy.h"
#include "converters/legacy/reasons.h"
#include "converters/legacy/testing.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/stacks/conversion.h"
#include "tests/support/profile_text.h"

namespace profconv::legacy {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr char kJemalloc[] = R"(heap_v2/1
  t*: 3: 96 [7: 224]
  t0: 1: 32 [3: 96] main thread
  t5: 2: 64 [4: 128]
@ 0x71000011 0x71000021 0x401011 0x401021
  t*: 3: 96 [5: 160]
  t0: 1: 32 [1: 32]
  t5: 2: 64 [4: 128]
  f: 1000 32 32 2 0 5
@ 0x71000011 0x71000031
  t*: 0: 0 [2: 64]
frag_util: 0 2 32 128 1 3

MAPPED_LIBRARIES:
)";

constexpr char kThreadz[] = R"(--- threadz 1 ---
Some words about 0x99 threads.
--- Thread 7f01 (name: io/worker/11) stack: ---
  PC: 0x10 0x10 0x21
      creator: 0x31
--- Thread 7f02 (name: timer/12) stack: ---
  [same as previous thread]
---- no stack trace for 1 thread ----
--- Thread 7f03 (name: main/10) stack: ---
  PC: 0x40
)";

TEST(LegacyReadersTest, GivesEachFormatsStacksAndValues) {
  const struct {
    const char* what;
    std::string text;
    Stacks want;
  } kCases[] = {
      {"jemalloc's stacks start outside it, if they leave it",
       absl::StrCat(kJemalloc, kMap),
       {{"0x401020;0x401010", {5, 160, 3, 96}}, {"0x71000030;0x71000010", {2, 64, 0, 0}}}},
      {"jemalloc's samples are divided by 1 - 1/e",
       "heap_v2/1024\nt*: 1000: 1024000 [0: 0]\n@ 0x11\nt*: 1000: 1024000 [0: 0]\n",
       {{"0x10", {1581, 1619944}}}},
      {"a shared caller in the C library is a signal's frame",
       CpuProfile({1, 3, 0x402000, 0x70000011, 0x401021, 1, 3, 0x402001, 0x70000011, 0x401021}),
       {{"0x401020;0x402000", {1, 10'000'000}}, {"0x401020;0x402001", {1, 10'000'000}}}},
      {"one in the program is not",
       CpuProfile({1, 2, 0x402000, 0x401011, 1, 2, 0x402001, 0x401011}),
       {{"0x401010;0x402000", {1, 10'000'000}}, {"0x401010;0x402001", {1, 10'000'000}}}},
      {"nor one that only half of the records share",
       CpuProfile({100, 2, 0x402000, 0x70000011, 1, 2, 0x402000, 0x401011}),
       {{"0x70000010;0x402000", {100, 1'000'000'000}}, {"0x401010;0x402000", {1, 10'000'000}}}},
      {"zero is no frame", CpuProfile({2, 3, 0, 0x401011, 0}), {{"0x401010", {2, 20'000'000}}}},
      {"a map without a heading",
       absl::StrCat("--- contention\ncycles/second=1000000000\n7 1 @ 0x401011\n",
                    "00010000-00020000 rw-p 00000000 00:00 0\n", kMap),
       {{"0x401010", {1, 7}}}},
      {"threads share a stack", kThreadz, {{"0x30;0x20;0x10", {2}}, {"0x40", {1}}}},
      {"samples without frames",
       "threadcreate profile: total 4\n4 @ 0x0 0x0 0x0\n#\t0x0\n",
       {{"", {4}}}},
      {"CPU values saturate", CpuProfile({INT64_MAX, 1, 0x10}), {{"0x10", {INT64_MAX, INT64_MAX}}}},
      {"heap values saturate",
       "heap profile: 0: 0 [0: 0] @ heap_v2/9223372036854775807\n9223372036854775807: 1 [0: 0] @ "
       "0x11\n"
       "9223372036854775807: 1 [0: 0] @ 0x11\n",
       {{"0x10", {INT64_MAX, INT64_MAX}}}},
  };
  for (const auto& c : kCases) {
    SCOPED_TRACE(c.what);
    EXPECT_EQ(StacksOf(ConvertWhole(c.text)), c.want);
  }
}

TEST(LegacyReadersTest, AProfileWithoutRowsKeepsItsTypes) {
  const struct {
    const char* text;
    std::vector<std::string> want;
  } kCases[] = {
      {"example.com/conns profile: total 0\n", {"example.com/conns/count"}},
      {"--- contention:\ncycles/second=1\n", {"contentions/count", "delay/nanoseconds"}},
      {"heap_v2/1\n", {"objects/count", "space/bytes"}},
  };
  for (const auto& c : kCases) EXPECT_EQ(SampleTypesOf(ConvertWhole(c.text)), c.want);
}

TEST(LegacyReadersTest, ThreadsAreLabelsOnRequest) {
  LegacyOptions options;
  options.thread_labels = true;
  const auto labelled = [&](const std::string& text) {
    std::vector<std::string> labels;
    for (const auto& [stack, values] : StacksOf(ConvertWhole(text, options), kWithLabels)) {
      labels.push_back(absl::StrCat(stack.substr(stack.find('{')), " ", values[0]));
    }
    return labels;
  };
  EXPECT_THAT(labelled(absl::StrCat(kJemalloc, kMap)),
              ElementsAre("{bytes=32 bytes,thread=0 thread,thread_name=main thread} 1",
                          "{bytes=32 bytes,thread=5 thread} 4", "{bytes=32 bytes} 2"));
  EXPECT_THAT(labelled(kThreadz), ElementsAre("{thread=11 thread,thread_name=io/worker} 1",
                                              "{thread=12 thread,thread_name=timer} 1",
                                              "{thread=10 thread,thread_name=main} 1"));
}

TEST(LegacyReadersTest, ScalesMutexRowsUnlessGoHasDoneSo) {
  const struct {
    const char* what;
    int period;
    int count;
    bool is_told;
    std::vector<int64_t> want;
    bool is_in_doubt;
  } kCases[] = {
      {"the period divides the count", 5, 10, false, {10, 300}, true},
      {"it does not", 5, 7, false, {35, 1500}, false},
      {"on request", 5, 10, true, {50, 1500}, false},
      {"a large period hardly divides by chance", 1000000, 1000000, false, {1000000, 300}, false},
      {"profiling was turned off", 0, 10, true, {10, 300}, false},
  };
  for (const auto& c : kCases) {
    SCOPED_TRACE(c.what);
    LegacyOptions options;
    options.scale_mutex = c.is_told;
    const Converted got =
        ConvertText(ConvertLegacy,
                    absl::StrCat("--- mutex:\ncycles/second=2000000000\nsampling period=", c.period,
                                 "\n600 ", c.count, " @ 0x11\n"),
                    options);
    EXPECT_EQ(StacksOf(got.profile), (Stacks{{"0x10", c.want}}));
    EXPECT_EQ(got.reason == kMutexScale, c.is_in_doubt);
  }
}

TEST(LegacyReadersTest, WarnsOfWhatAContentionHeaderLacksOrLost) {
  const Converted got =
      ConvertText(ConvertLegacy,
                  "--- contentionz 1 ---\ndiscarded samples = 3\nms since reset = 2\n7 1 @ 0x11\n");
  EXPECT_EQ(StacksOf(got.profile), (Stacks{{"0x10", {1, 7}}}));
  EXPECT_EQ(got.profile.duration_nanos, 2'000'000);
  EXPECT_THAT(got.warnings, HasSubstr("discarded 3 samples"));
  EXPECT_THAT(got.warnings, HasSubstr("no cycles/second"));
}

}  // namespace
}  // namespace profconv::legacy
