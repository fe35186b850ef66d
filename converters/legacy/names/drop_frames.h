#ifndef PROFCONV_CONVERTERS_LEGACY_NAMES_DROP_FRAMES_H_
#define PROFCONV_CONVERTERS_LEGACY_NAMES_DROP_FRAMES_H_

#include "profile/profile.h"

namespace profconv::legacy {

// The code that takes a sample, and so stands at the leaf of each stack.
enum class Sampler { kSignalHandler, kAllocator, kJemalloc, kLock };

// Tells viewers to hide that code. Except for jemalloc, which pprof does not know, the expressions
// match what pprof hides when it reads the same file, but for the callers of Go's own code.
void SetDropFrames(Profile& profile, Sampler sampler);

// Viewers cut a heap's stack at the first of Go's runtime functions that the program called. This
// spares those that the file's names show to call the program again, as a panic or a timer does.
void KeepRuntimeCallers(Profile& profile);

}  // namespace profconv::legacy

#endif  // PROFCONV_CONVERTERS_LEGACY_NAMES_DROP_FRAMES_H_
