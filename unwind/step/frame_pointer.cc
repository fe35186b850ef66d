#include "unwind/step/frame_pointer.h"

#include <optional>

namespace profconv::unwind {
namespace {

constexpr uint64_t kLargestFrame = 1 << 20;
constexpr uint64_t kLargestFramelessFunction = 4096;
constexpr uint64_t kLargestPrologue = 128;

// What the code before a return address says.
struct CallSite {
  bool is_possible = true;  // Also where the code cannot be read.
  std::optional<RuntimeAddress> target;
};

class Judge {
 public:
  Judge(const Process& process, const FrameWithoutTable& frame)
      : process_(process),
        instructions_(process.instructions),
        convention_(instructions_.convention()),
        frame_(frame) {}

  FrameShape Run() const {
    if (IsFrameless()) return FrameShape::kFrameless;
    const uint64_t record = frame_.registers.Get(convention_.frame_pointer).value_or(0);
    if (record % convention_.word_size != 0 || record < frame_.bottom ||
        record - frame_.bottom > kLargestFrame) {
      return IsGo() ? FrameShape::kRecordElsewhere : FrameShape::kUnknown;
    }
    const std::optional<uint64_t> word = process_.stack.Word(record + convention_.word_size);
    if (!word) return FrameShape::kRecordBeyond;
    const Process::CodePointer caller = process_.Follow(*word);
    return caller.code != nullptr && IsOwnRecord(record, caller) ? FrameShape::kRecord
                                                                 : FrameShape::kUnknown;
  }

 private:
  bool IsGo() const {
    return frame_.code.module != nullptr && frame_.code.module->runtimes().has_go;
  }

  bool IsGenerated() const {
    return frame_.code.is_generated ||
           (frame_.code.module != nullptr && frame_.code.module->runtimes().has_v8);
  }

  bool IsOwnRecord(uint64_t record, const Process::CodePointer& caller) const {
    const CallSite site = CallSiteOf(caller);
    // Go starts a goroutine under a made-up return address, in the last record of the chain.
    if (!site.is_possible && process_.stack.Word(record) != 0U) return false;
    if (IsGenerated()) return true;
    if (!frame_.set_up.is_own && HasLeftItsFrame(caller)) return false;
    // Unused slots hold stale return addresses, which must not stop code that is known to keep a
    // frame pointer.
    if (IsGo() || frame_.set_up.is_own || SetsUpFrameAfter(site.target)) {
      return !AnyWordBelow(record, [&](uint64_t word) { return EntryBy(word).has_value(); });
    }
    return !CallsIntoAnotherFile(caller, site) && LinkRegisterAgrees(caller) &&
           !AnyWordBelow(record, [&](uint64_t word) {
             const Process::CodePointer other = process_.Follow(word);
             return other.code != nullptr && CallSiteOf(other).is_possible;
           });
  }

  template <typename Predicate>
  bool AnyWordBelow(uint64_t record, const Predicate& predicate) const {
    for (uint64_t at = frame_.bottom; at < record; at += convention_.word_size) {
      if (predicate(process_.stack.Word(at).value_or(0))) return true;
    }
    return false;
  }

  // Whether a function that starts there would be the one that last set up a frame pointer.
  bool SetsUpFrameAfter(std::optional<RuntimeAddress> entry) const {
    return entry && frame_.set_up.distance != 0 &&
           frame_.pc - *entry - frame_.set_up.distance < kLargestPrologue;
  }

  // Between an epilogue and its return or tail call, the frame pointer is the caller's again.
  bool HasLeftItsFrame(const Process::CodePointer& caller) const {
    if (!frame_.is_interrupted) return false;
    const Process::CodePointer fresh = process_.Follow(FreshReturnAddress());
    return fresh.code != nullptr && fresh.address != caller.address &&
           SetsUpFrameAfter(CallSiteOf(fresh).target);
  }

  // Where a call has just left it.
  uint64_t FreshReturnAddress() const {
    return (convention_.link_register ? frame_.registers.Get(*convention_.link_register)
                                      : process_.stack.Word(frame_.bottom))
        .value_or(0);
  }

  // The link register holds the record's return address until the function makes a call itself.
  bool LinkRegisterAgrees(const Process::CodePointer& caller) const {
    if (!frame_.is_interrupted || !convention_.link_register) return true;
    const RuntimeAddress link = process_.Follow(FreshReturnAddress()).address;
    return link == caller.address || frame_.pc - link < frame_.set_up.distance;
  }

  // A direct call leaves its own file only through the linkage table.
  bool CallsIntoAnotherFile(const Process::CodePointer& caller, const CallSite& site) const {
    if (!site.target || caller.code->module == frame_.code.module) return false;
    const std::optional<Instruction> target = caller.code->Locate(*site.target);
    return target && !target->is_in_plt;
  }

  CallSite CallSiteOf(const Process::CodePointer& pointer) const {
    if (pointer.code->module == nullptr) return {};
    const std::optional<Instruction> last = pointer.code->Locate(pointer.address - 1);
    if (!last) return {false};
    if (last->code.empty() || instructions_.IsSignalReturn(last->code, last->at + 1)) return {};
    const auto call = instructions_.CallBefore(last->code, last->at + 1);
    if (!call || !call->distance) return {call.has_value()};
    return {true, pointer.address + *call->distance};
  }

  // If `word` returns from a call to this function, and the function has set up no frame pointer:
  // how far back it starts. Such a call's target lies between the last set-up and here.
  std::optional<uint64_t> EntryBy(uint64_t word) const {
    const RuntimeAddress address(word);
    if (!frame_.code.Contains(address)) return std::nullopt;
    const std::optional<RuntimeAddress> target = CallSiteOf({address, &frame_.code}).target;
    if (!target || *target > frame_.pc) return std::nullopt;
    const uint64_t distance = frame_.pc - *target;
    const uint32_t set_up = frame_.set_up.distance;
    return set_up == 0 || distance < set_up ? std::optional(distance) : std::nullopt;
  }

  bool IsFrameless() const {
    if (!frame_.is_interrupted) return false;
    const std::optional<uint64_t> distance = EntryBy(FreshReturnAddress());
    if (!distance || *distance > kLargestFramelessFunction) return false;
    const std::optional<Instruction> here = frame_.code.Locate(frame_.pc);
    return here && *distance <= here->at &&
           !instructions_.TakesStack(here->code.substr(here->at - *distance, *distance));
  }

  const Process& process_;
  const InstructionSet& instructions_;
  const InstructionSet::Convention& convention_;
  const FrameWithoutTable& frame_;
};

}  // namespace

Process::CodePointer Process::FollowUnusual(uint64_t word) const {
  // The return from a signal handler follows no call, and so may start a mapping.
  if (const Code* code = find_code(RuntimeAddress(word))) return {RuntimeAddress(word), code};
  if (!instructions.convention().signs_return_addresses) return {};
  // A signature fills the bits above the kernel's address size, which recordings do not give. These
  // are the sizes that Linux offers; the stack's own address rules out the smaller ones.
  for (const int bits : {52, 48, 47, 42, 39, 36}) {
    if (stack.start >> bits != 0) break;
    const RuntimeAddress address(word & ((uint64_t{1} << bits) - 1));
    for (const RuntimeAddress inside : {address - 1, address}) {
      if (const Code* code = find_code(inside)) return {address, code};
    }
  }
  return {};
}

FrameShape JudgeFrame(const Process& process, const FrameWithoutTable& frame) {
  return Judge(process, frame).Run();
}

}  // namespace profconv::unwind
