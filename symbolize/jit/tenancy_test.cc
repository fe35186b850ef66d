#include "symbolize/jit/tenancy.h"

#include <random>

#include "gtest/gtest.h"

namespace profconv {
namespace {

TEST(TenancyTest, AgreesWithLookingAtEveryCode) {
  std::mt19937 dice(7);
  for (int round = 0; round < 60; ++round) {
    std::vector<JitDump::Code> codes(round);
    for (JitDump::Code& code : codes) code = {0, RuntimeAddress(dice() % 100), 1 + dice() % 30};
    const Tenancy tenancy(codes);
    for (uint64_t at = 0; at < 140; ++at) {
      const uint32_t loaded = dice() % (round + 1);
      Tenancy::Tenants want;
      for (uint32_t i = 0; i < codes.size() && want.next == Tenancy::kNobody; ++i) {
        if (RuntimeAddress(at) - codes[i].start < codes[i].size)
          (i < loaded ? want.present : want.next) = i;
      }
      const Tenancy::Tenants got = tenancy.At(RuntimeAddress(at), loaded);
      ASSERT_EQ(got.present, want.present) << "round " << round << ", address " << at;
      ASSERT_EQ(got.next, want.next) << "round " << round << ", address " << at;
    }
  }
}

}  // namespace
}  // namespace profconv
