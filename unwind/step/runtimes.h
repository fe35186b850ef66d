#ifndef PROFCONV_UNWIND_STEP_RUNTIMES_H_
#define PROFCONV_UNWIND_STEP_RUNTIMES_H_

// What unwinding must know of language runtimes, because their tables do not say it.

#include <cstdint>
#include <vector>

#include "profile/address.h"
#include "symbolize/native/elf/elf_file.h"

namespace profconv::unwind {

struct Runtimes {
  static Runtimes Of(const ElfFile& file);

  // Whether the function at an address calls on another stack than it was called on. Go's tables
  // ignore that, and would lead to whatever an earlier call has left on the new stack.
  bool SwitchesStacks(ElfAddress address) const;

  struct Function {
    ElfAddress start;
    uint64_t size;
  };

  bool has_go = false;  // Go keeps frame pointers in all its code.
  bool has_v8 = false;  // V8's builtins are generated ahead of time, and have no tables.
  std::vector<Function> stack_switches;
};

}  // namespace profconv::unwind

#endif  // PROFCONV_UNWIND_STEP_RUNTIMES_H_
