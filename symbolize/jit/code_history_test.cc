#include "symbolize/jit/code_history.h"

#include <random>

#include "gtest/gtest.h"

namespace profconv {
namespace {

TEST(CodeHistoryTest, AgreesWithLookingAtEveryCode) {
  std::mt19937 dice(7);
  for (int round = 0; round < 60; ++round) {
    std::vector<JitDump::Code> codes(round);
    for (JitDump::Code& code : codes) code = {0, RuntimeAddress(dice() % 100), 1 + dice() % 30};
    const CodeHistory history(codes);
    for (uint64_t at = 0; at < 140; ++at) {
      const uint32_t loaded = dice() % (round + 1);
      CodeHistory::Codes want;
      for (uint32_t i = 0; i < codes.size() && want.next == CodeHistory::kNone; ++i) {
        if (RuntimeAddress(at) - codes[i].start < codes[i].size)
          (i < loaded ? want.present : want.next) = i;
      }
      const CodeHistory::Codes got = history.At(RuntimeAddress(at), loaded);
      ASSERT_EQ(got.present, want.present) << "round " << round << ", address " << at;
      ASSERT_EQ(got.next, want.next) << "round " << round << ", address " << at;
    }
  }
}

}  // namespace
}  // namespace profconv
