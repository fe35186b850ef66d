#include "converters/perf/samples/stack_walker.h"

#include <optional>
#include <utility>

#include "base/io/byte_reader.h"

namespace profconv::perf {
namespace {

constexpr CpuMode kNowhere = CpuMode::kHypervisor;  // Nothing is mapped there.

CpuMode ModeAfter(uint64_t marker) {
  switch (marker) {
    case kChainKernel:
      return CpuMode::kKernel;
    case kChainUser:
      return CpuMode::kUser;
    case kChainGuestKernel:
      return CpuMode::kGuestKernel;
    case kChainGuestUser:
      return CpuMode::kGuestUser;
    default:
      return kNowhere;
  }
}

bool HasBranchCallStack(const Event& event) {
  return event.Has(kSampleBranchStack) && (event.branch_options & kBranchCallStack) != 0;
}

// perf asks for either a stack copy or the user's part of the chain, but other recorders keep both.
bool HasUserChain(const Event& event, const Sample& sample) {
  for (size_t at = 0; at + 8 < sample.callchain.size(); at += 8) {
    if (Load<uint64_t>(sample.callchain.data() + at, event.order) == kChainUser) return true;
  }
  return false;
}

}  // namespace

bool StackWalker::NeedsOnlyCallchain(const Event& event) {
  return !HasBranchCallStack(event) && !DwarfStacks::AppliesTo(event);
}

void StackWalker::Walk(const Event& event, const Sample& sample, const Context& context,
                       std::vector<uint32_t>& stack) {
  context_ = &context;
  epoch_ = EpochOf(sample, context);
  stack_ = &stack;
  if (event.ip_at != 0) {
    Enter(sample.mode);
    Add(sample.ip);
  }
  const bool by_branches = HasBranchCallStack(event) && !sample.branches.empty();
  AddCallchain(event, sample, /*user_callers=*/!by_branches);
  if (by_branches) {
    AddBranchCallers(event, sample);
  } else if (DwarfStacks::AppliesTo(event) && !HasUserChain(event, sample)) {
    AddUnwound(event, sample);
  }
}

void StackWalker::AddCallchain(const Event& event, const Sample& sample, bool user_callers) {
  const ByteOrder order = event.order;
  const char* const end = sample.callchain.end();
  CpuMode mode = sample.mode;
  // The first entry is the sampled instruction again. With precise events it is the less exact of
  // the two, so it is dropped even if it differs.
  bool repeats_ip = event.ip_at != 0;
  if (!repeats_ip) Enter(mode);
  for (const char* at = sample.callchain.begin(); at != end;) {
    uint64_t entry = Load<uint64_t>(at, order);
    at += 8;
    if (entry == kChainUserDeferred) return;
    if (entry >= kFirstChainMarker) {
      if (mode != ModeAfter(entry)) Enter(mode = ModeAfter(entry));
      continue;
    }
    // The first entry in each mode is where the code was interrupted. The rest are return
    // addresses.
    const bool is_repeat =
        std::exchange(repeats_ip, false) && (mode == sample.mode || entry == sample.ip);
    if (mode == CpuMode::kUser && MayBeOfOldProgram(sample, entry)) Enter(mode = kNowhere);
    if (entry != 0 && !is_repeat) Add(entry);
    const char* false_caller = nullptr;
    if (mode == CpuMode::kUser && unwinder_.is_power() && end - at >= 8) {
      const uint64_t next = end - at >= 16 ? Load<uint64_t>(at + 8, order) : 0;
      const std::optional<int> index = unwinder_.FalsePowerCaller(
          context_->process.space, RuntimeAddress(entry), Load<uint64_t>(at, order) == next);
      if (index) false_caller = at + ptrdiff_t{8} * *index;
    }
    const bool wants_callers = user_callers || mode != CpuMode::kUser;
    if (DwarfStacks::LinkRegisterOf(event, sample) != 0 && mode == CpuMode::kUser && user_callers) {
      AddSkippedCaller(event, sample, entry, at != end ? Load<uint64_t>(at, order) : 0);
    }
    bool follows_null = false;
    for (; at != end && (entry = Load<uint64_t>(at, order)) < kFirstChainMarker; at += 8) {
      if (!wants_callers || at == false_caller) continue;
      if (entry != 0) AddCaller(entry - 1, follows_null);
      follows_null = entry == 0;
    }
  }
}

bool StackWalker::MayBeOfOldProgram(const Sample& sample, uint64_t user_pc) const {
  const std::optional<AddressSpace>& old = context_->process.before_exec;
  return old && sample.mode != CpuMode::kUser && old->Find(RuntimeAddress(user_pc)) != nullptr;
}

// `next` is the chain's first return address. Some compilers' tables lag behind the prologue, and
// then it is the caller already.
void StackWalker::AddSkippedCaller(const Event& event, const Sample& sample, uint64_t pc,
                                   uint64_t next) {
  const std::optional<RuntimeAddress> caller =
      unwinder_.SkippedCaller(event, sample, context_->process.space, RuntimeAddress(pc));
  if (caller && caller->value() != next - 1) Add(caller->value());
}

// Each record's source is a call instruction, the innermost first.
void StackWalker::AddBranchCallers(const Event& event, const Sample& sample) {
  Enter(CpuMode::kUser);
  for (size_t at = 0; at < sample.branches.size(); at += kBranchEntrySize) {
    const auto from = Load<uint64_t>(sample.branches.data() + at, event.order);
    if (from != 0) Add(from);
  }
}

void StackWalker::AddUnwound(const Event& event, const Sample& sample) {
  unwound_.clear();
  unwinder_.Unwind(event, sample, context_->process.space, unwound_);
  const bool is_in_doubt = !unwound_.empty() && MayBeOfOldProgram(sample, unwound_[0].value());
  if (is_in_doubt) unwound_.resize(1);
  Enter(is_in_doubt ? kNowhere : CpuMode::kUser);
  const bool repeats_ip = event.ip_at != 0 && sample.mode == CpuMode::kUser;
  for (size_t i = repeats_ip ? 1 : 0; i < unwound_.size(); ++i) Add(unwound_[i].value());
}

}  // namespace profconv::perf
