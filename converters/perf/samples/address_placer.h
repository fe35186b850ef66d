#ifndef PROFCONV_CONVERTERS_PERF_SAMPLES_ADDRESS_PLACER_H_
#define PROFCONV_CONVERTERS_PERF_SAMPLES_ADDRESS_PLACER_H_

#include <cstdint>
#include <vector>

#include "converters/perf/format/abi.h"
#include "converters/perf/machine/jit_code.h"
#include "converters/perf/machine/machine.h"
#include "converters/perf/machine/placement.h"

namespace profconv::perf {

struct PlacedAddress {
  RuntimeAddress address;      // Inside the instruction that ran or called.
  const Placement* placement;  // Null if nothing was mapped there.
};

// Lists the frames of a batch, each with what was mapped at its address. Nine frames in ten repeat
// a recent one, and cost a look into a small cache and nothing later. Each thread needs its own.
class AddressPlacer {
 public:
  explicit AddressPlacer(const Placements& placements) : placements_(placements) {}

  // Says whose addresses follow. `epoch` is that of the context's JIT code, if it has any.
  void Enter(const Context& context, CpuMode mode, uint32_t epoch);

  // An index into what TakeAddresses will give.
  uint32_t Place(RuntimeAddress address) {
    const uint64_t key = address.value() + reinterpret_cast<uintptr_t>(view_);
    Recent& recent = recent_[key * 0x9e3779b97f4a7c15 >> (64 - kSizeBits)];
    if (recent.address != address || recent.view != view_ || recent.epoch != epoch_) {
      recent = {address, view_, epoch_, AddAddress(address)};
    }
    return recent.frame;
  }

  bool IsMapped(uint32_t frame) const { return placed_[frame].placement != nullptr; }

  // Ends the batch. A frame may be listed more than once.
  std::vector<PlacedAddress> TakeAddresses();

 private:
  static constexpr int kSizeBits = 12;

  struct Recent {
    RuntimeAddress address;
    const void* view = nullptr;
    uint32_t epoch = 0;
    uint32_t frame = 0;
  };

  struct CachedJitAnswer {
    const JitCode* code = nullptr;
    RuntimeAddress address;
    JitCode::Answer answer;
  };

  uint32_t AddAddress(RuntimeAddress address);
  const Placement* FindInJitCode(RuntimeAddress address);

  const Placements& placements_;
  std::vector<PlacedAddress> placed_;
  std::vector<Recent> recent_{size_t{1} << kSizeBits};
  std::vector<CachedJitAnswer> jit_cache_;

  // Within a batch, an address has one meaning for each view and epoch. The view is never null.
  const void* view_ = nullptr;
  uint32_t epoch_ = 0;
  const Placement* jit_ = nullptr;
  const JitCode* jit_code_ = nullptr;
  const AddressSpace* space_ = nullptr;  // If null, all addresses are in `region_`.
  Region region_;                        // The last one found.
};

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_SAMPLES_ADDRESS_PLACER_H_
