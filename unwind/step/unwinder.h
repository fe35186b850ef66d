#ifndef PROFCONV_UNWIND_STEP_UNWINDER_H_
#define PROFCONV_UNWIND_STEP_UNWINDER_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "profile/address.h"
#include "unwind/step/code.h"
#include "unwind/step/instruction_set.h"
#include "unwind/step/row_cache.h"
#include "unwind/tables/snapshot.h"

namespace profconv::unwind {

// Why a stack has no more frames.
enum class Ending : uint8_t {
  kComplete,    // The last frame is the outermost.
  kCopyEnds,    // The stack goes on past the end of its copy.
  kOtherStack,  // It goes on elsewhere, as under a signal handler that has its own.
  kNoRules,     // No table covers the last frame, and frame pointers did not help.
  kBadRules,    // Its rules are damaged, need an unknown register, or lead outside all code.
};

// Turns registers and a stack copy into the addresses of a stack. Each thread needs its own. The
// modules that it is shown must outlive it.
class Unwinder {
 public:
  explicit Unwinder(const InstructionSet& instructions)
      : instructions_(&instructions), rows_(instructions) {}

  // Appends the frames, leaf first, each as an address inside the instruction that ran or called:
  // return addresses less one, but interrupted instructions and signal trampolines as they are. The
  // first is always the snapshot's, and all others lie in code. Any snapshot is safe.
  Ending Unwind(const Snapshot& snapshot, CodeFinder find_code, std::vector<RuntimeAddress>& out);

  // The caller of the function that is interrupted at `pc`, as a frame like the above, if the
  // tables say that its return address is still in the link register. Frame pointers skip that
  // caller.
  std::optional<RuntimeAddress> CallerInLinkRegister(RuntimeAddress pc, uint64_t link,
                                                     CodeFinder find_code);

 private:
  const InstructionSet* instructions_;
  RowCache rows_;
};

}  // namespace profconv::unwind

#endif  // PROFCONV_UNWIND_STEP_UNWINDER_H_
