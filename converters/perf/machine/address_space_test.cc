#include "converters/perf/machine/address_space.h"

#include <array>
#include <random>
#include <vector>

#include "converters/perf/machine/history.h"
#include "converters/perf/machine/placement.h"
#include "gtest/gtest.h"

namespace profconv::perf {
namespace {

TEST(AddressSpaceTest, EveryVersionKeepsWhatWasMappedUpToIt) {
  using Memory = std::array<const Placement*, 240>;
  std::mt19937 dice(11);
  const std::vector<Placement> placements(300);
  std::vector<AddressSpace> spaces(1);
  std::vector<Memory> models(1);
  for (const Placement& placement : placements) {
    const size_t parent = spaces.size() - 1 - dice() % std::min<size_t>(spaces.size(), 3);
    const uint64_t start = dice() % 200;
    const uint64_t size = dice() % 40;
    spaces.push_back(spaces[parent]);
    spaces.back().Insert({RuntimeAddress(start), RuntimeAddress(start + size), &placement});
    models.push_back(models[parent]);
    std::fill_n(models.back().begin() + start, size, &placement);
  }
  for (size_t version = 0; version < spaces.size(); ++version) {
    for (uint64_t at = 0; at < Memory().size(); ++at) {
      const Region* region = spaces[version].Find(RuntimeAddress(at));
      ASSERT_EQ(region != nullptr ? region->placement : nullptr, models[version][at])
          << "version " << version << ", address " << at;
    }
  }
}

TEST(HistoryTest, ForgetsOnlyWhatEndedBeforeTheHorizon) {
  History<uint64_t> history;
  for (uint64_t time = 100; time < 1000; time += 10) {
    history.Set({time, 0}, time, /*horizon=*/{time - 35, 0});
    for (uint64_t at = std::max<uint64_t>(time - 35, 100); at < time; ++at) {
      Interval unchanged;
      ASSERT_EQ(history.At({at, 0}, unchanged), at / 10 * 10);
      ASSERT_EQ(unchanged.until.time, at / 10 * 10 + 10);
    }
  }
  Interval unchanged;
  EXPECT_GT(history.At({100, 0}, unchanged), 800);
}

}  // namespace
}  // namespace profconv::perf
