#ifndef PROFCONV_SYMBOLIZE_REASONS_H_
#define PROFCONV_SYMBOLIZE_REASONS_H_

// Why code of programs and libraries has no names, where the user can help.

#include "base/reason.h"

namespace profconv {

// The profiled file is gone, damaged or another: see SearchPaths::binaries and symfs.
inline constexpr Reason kNoBinary = {"no-binary"};
// The binary is stripped: see SearchPaths::debug_dirs and debuginfod_urls.
inline constexpr Reason kNoDebugFile = {"no-debug-file"};
// A .dwo, .dwp or dwz file is missing: see SearchPaths::debug_dirs.
inline constexpr Reason kNoSplitDwarf = {"no-split-dwarf"};
// The vdso is another kernel's. perf's cache on that machine has it.
inline constexpr Reason kOtherVdso = {"other-vdso"};
// A process's perf map or jitdump is missing, or is another's: see SearchPaths::jit_dir.
inline constexpr Reason kNoJitFile = {"no-jit-file"};
// The profile does not say which process some generated code is of: see SearchPaths::jit_map.
inline constexpr Reason kNoJitProcess = {"no-jit-process"};
// The profile has addresses, but no mappings.
inline constexpr Reason kNoMemoryMap = {"no-memory-map"};
// The profile was made from text that does not say where files were loaded.
inline constexpr Reason kNoLoadAddress = {"no-load-address"};
// A server of SearchPaths::debuginfod_urls failed.
inline constexpr Reason kDebuginfodFailed = {"debuginfod-failed"};
// LLVM's shared library is not installed.
inline constexpr Reason kNoLlvm = {"no-llvm"};
// Only LLVM reads the file, and SymbolizeOptions::symbolizer rules that out.
inline constexpr Reason kNeedsLlvm = {"needs-llvm"};

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_REASONS_H_
