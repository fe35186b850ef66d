#ifndef PROFCONV_CONVERTERS_LEGACY_NAMES_DROP_FRAMES_H_
#define PROFCONV_CONVERTERS_LEGACY_NAMES_DROP_FRAMES_H_

#include "profile/profile.h"

namespace profconv::legacy {

// The code that takes a sample, and so stands at the leaf of each stack.
enum class Sampler { kSignalHandler, kAllocator, kJemalloc, kLock };

// Tells viewers to hide that code. Except for jemalloc, which pprof does not know, the expressions
// match what pprof hides when it reads the same file.
void SetDropFrames(Profile& profile, Sampler sampler);

}  // namespace profconv::legacy

#endif  // PROFCONV_CONVERTERS_LEGACY_NAMES_DROP_FRAMES_H_
