#include "converters/perf/samples/address_placer.h"

#include <algorithm>
#include <utility>

#include "base/containers/hash_index.h"

namespace profconv::perf {

void AddressPlacer::Enter(const Context& context, CpuMode mode, uint32_t epoch) {
  const bool is_user = mode == CpuMode::kUser || mode == CpuMode::kUnknown;
  epoch_ = is_user ? epoch : 0;
  jit_ = is_user ? context.process.jit : nullptr;
  jit_code_ = is_user ? context.process.jit_code : nullptr;
  region_ = {};
  if (is_user || mode == CpuMode::kKernel) {
    view_ = space_ = is_user ? &context.process.space : &context.kernel;
    return;
  }
  // A guest's addresses must never meet the host's mappings.
  space_ = nullptr;
  if (mode == CpuMode::kGuestKernel) region_.placement = placements_.guest_kernel();
  if (mode == CpuMode::kGuestUser) region_.placement = placements_.guest_user();
  view_ = region_.placement != nullptr ? static_cast<const void*>(region_.placement) : this;
}

std::vector<PlacedAddress> AddressPlacer::TakeAddresses() {
  std::fill(recent_.begin(), recent_.end(), Recent());
  std::vector<PlacedAddress> frames = std::exchange(placed_, {});
  placed_.reserve(frames.size() + frames.size() / 4);
  return frames;
}

uint32_t AddressPlacer::AddAddress(RuntimeAddress address) {
  if (!region_.Contains(address) && space_ != nullptr) {
    const Region* found = space_->Find(address);
    region_ = found != nullptr ? *found : Region();
  }
  const Placement* placement = region_.placement;
  if (jit_ != nullptr && placement != nullptr && placement->image->kind == Image::Kind::kJit) {
    placement = jit_;
  }
  if (jit_code_ != nullptr &&
      (placement == nullptr || placement->image->kind == Image::Kind::kJit)) {
    if (const Placement* function = FindInJitCode(address)) placement = function;
  }
  PlacedAddress& frame = placed_.emplace_back();
  frame.address = address;
  frame.placement = placement;
  return placed_.size() - 1;
}

// Each load starts an epoch, so a busy JIT needs a cache that outlasts them.
const Placement* AddressPlacer::FindInJitCode(RuntimeAddress address) {
  constexpr size_t kCacheSize = 1 << 14;
  jit_cache_.resize(kCacheSize);
  CachedJitAnswer& cached = jit_cache_[HashWord(0, address.value()) % kCacheSize];
  if (cached.code != jit_code_ || cached.address != address || epoch_ < cached.answer.from ||
      epoch_ >= cached.answer.until) {
    cached = {jit_code_, address, jit_code_->Find(address, epoch_)};
  }
  return cached.answer.placement;
}

}  // namespace profconv::perf
