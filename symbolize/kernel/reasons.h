#ifndef PROFCONV_SYMBOLIZE_KERNEL_REASONS_H_
#define PROFCONV_SYMBOLIZE_KERNEL_REASONS_H_

// Why the kernel's code has no names, where the user can help.

#include "base/reason.h"

namespace profconv {

// Nothing on this machine is of the profiled kernel: see SearchPaths::kallsyms and vmlinux.
inline constexpr Reason kOtherKernel = {"other-kernel"};
// Only the list of the profiled boot can serve: see SearchPaths::kallsyms.
inline constexpr Reason kOtherBoot = {"other-boot"};
// Nothing on this machine is of the profiled module: see SearchPaths::binaries and kallsyms.
inline constexpr Reason kNoModuleFile = {"no-module-file"};

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_KERNEL_REASONS_H_
