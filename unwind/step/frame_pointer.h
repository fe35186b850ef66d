#ifndef PROFCONV_UNWIND_STEP_FRAME_POINTER_H_
#define PROFCONV_UNWIND_STEP_FRAME_POINTER_H_

// Finding the caller of code that no table covers. On both architectures the frame pointer points
// at a record of two words: the caller's frame pointer, and the return address. But a function that
// keeps no frame pointer leaves some caller's in the register, and following that would skip
// frames. So the record is believed only as far as the stack and the code bear it out.

#include <cstdint>

#include "profile/address.h"
#include "unwind/step/code.h"
#include "unwind/step/instruction_set.h"
#include "unwind/tables/row.h"
#include "unwind/tables/snapshot.h"

namespace profconv::unwind {

// The process being unwound.
struct Process {
  struct CodePointer {
    RuntimeAddress address;      // Without any signature.
    const Code* code = nullptr;  // Null if the word points at no code.
  };

  // Where a word leads if it is taken for a return address.
  CodePointer Follow(uint64_t word) const {
    const RuntimeAddress address(word);
    const Code* code = find_code(address - 1);
    return code != nullptr ? CodePointer{address, code} : FollowUnusual(word);
  }

  CodePointer FollowUnusual(uint64_t word) const;

  const InstructionSet& instructions;
  const StackCopy& stack;
  CodeFinder find_code;
};

struct FrameWithoutTable {
  RuntimeAddress pc;
  bool is_interrupted;  // If not, `pc` is a return address.
  const Code& code;
  const Registers& registers;
  uint64_t bottom;  // The frame lies at or above this address.
  FrameSetUp set_up;
};

enum class FrameShape : uint8_t {
  kUnknown,
  kFrameless,        // The return address is still where the call left it.
  kRecord,           // The frame pointer points at this frame's record, inside the stack copy.
  kRecordBeyond,     // It seems to point at the stack, but past the end of the copy.
  kRecordElsewhere,  // It points at another stack.
};

FrameShape JudgeFrame(const Process& process, const FrameWithoutTable& frame);

}  // namespace profconv::unwind

#endif  // PROFCONV_UNWIND_STEP_FRAME_POINTER_H_
