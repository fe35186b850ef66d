#ifndef PROFCONV_CONVERTERS_PERF_SAMPLES_STACK_WALKER_H_
#define PROFCONV_CONVERTERS_PERF_SAMPLES_STACK_WALKER_H_

#include <algorithm>
#include <cstdint>
#include <vector>

#include "converters/perf/format/sample.h"
#include "converters/perf/machine/machine.h"
#include "converters/perf/samples/address_placer.h"
#include "converters/perf/unwind/dwarf_stacks.h"

namespace profconv::perf {

// Turns samples into stacks. Each thread needs its own.
class StackWalker {
 public:
  StackWalker(const Placements& placements, DwarfStacks& dwarf_stacks)
      : placer_(placements), unwinder_(dwarf_stacks) {}

  // Whether the event's samples have the same stack if they agree in context, epoch, mode, address,
  // link register and call chain.
  static bool NeedsOnlyCallchain(const Event& event);

  static uint32_t EpochOf(const Sample& sample, const Context& context) {
    const JitCode* code = context.process.jit_code;
    return code != nullptr ? code->EpochAt(std::min(sample.time, context.process.jit_code_until))
                           : 0;
  }

  // Appends the stack, leaf first, as indices into what TakeAddresses gives at the end of the
  // batch.
  void Walk(const Event& event, const Sample& sample, const Context& context,
            std::vector<uint32_t>& stack);

  std::vector<PlacedAddress> TakeAddresses() { return placer_.TakeAddresses(); }

 private:
  void AddCallchain(const Event& event, const Sample& sample, bool user_callers);
  void AddSkippedCaller(const Event& event, const Sample& sample, uint64_t pc, uint64_t next);
  void AddBranchCallers(const Event& event, const Sample& sample);
  void AddUnwound(const Event& event, const Sample& sample);
  bool MayBeOfOldProgram(const Sample& sample, uint64_t user_pc) const;
  void Enter(CpuMode mode) { placer_.Enter(*context_, mode, epoch_); }
  void Add(uint64_t address) { stack_->push_back(placer_.Place(RuntimeAddress(address))); }

  // A null entry is no frame, unless closing its gap would say that real code made a call.
  void AddCaller(uint64_t address, bool follows_null) {
    const uint32_t frame = placer_.Place(RuntimeAddress(address));
    if (follows_null && placer_.IsMapped(frame)) Add(0);
    stack_->push_back(frame);
  }

  AddressPlacer placer_;
  DwarfStacks::Worker unwinder_;
  std::vector<RuntimeAddress> unwound_;

  // Of the present walk.
  const Context* context_ = nullptr;
  uint32_t epoch_ = 0;
  std::vector<uint32_t>* stack_ = nullptr;
};

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_SAMPLES_STACK_WALKER_H_
