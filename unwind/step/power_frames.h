#ifndef PROFCONV_UNWIND_STEP_POWER_FRAMES_H_
#define PROFCONV_UNWIND_STEP_POWER_FRAMES_H_

#include "profile/address.h"
#include "unwind/tables/frame_table.h"

namespace profconv {
class Binary;
}

namespace profconv::unwind {

// Where a PowerPC binary's functions keep their return addresses. Threads may share it.
class PowerFrames {
 public:
  enum class Link : uint8_t {
    kUnknown,    // No table covers the code.
    kFrameless,  // The function has no frame, so the link register leads to the first on the stack.
    kUnsaved,    // It has a frame, and the slot for the link register is still stale.
    kSaved,      // The slot is right, and the register may be left from a call that has returned.
  };

  // The binary must outlive it.
  explicit PowerFrames(const Binary& binary);

  Link LinkAt(FileOffset offset) const;

 private:
  const Binary& binary_;
  FrameTable table_;
};

}  // namespace profconv::unwind

#endif  // PROFCONV_UNWIND_STEP_POWER_FRAMES_H_
