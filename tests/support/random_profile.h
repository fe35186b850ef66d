#ifndef PROFCONV_TESTS_SUPPORT_RANDOM_PROFILE_H_
#define PROFCONV_TESTS_SUPPORT_RANDOM_PROFILE_H_

#include <cstddef>
#include <cstdint>

#include "profile/profile.h"

namespace profconv {

struct RandomProfileOptions {
  size_t samples = 40;  // There are about as many locations, and half as many functions.
  size_t max_depth = 8;
  // Values, labels and lines take any 64 bits. Otherwise they are small and not negative, so that
  // sums do not overflow.
  bool extreme_numbers = false;
};

// A valid profile that uses every field of profile.proto, and is the same for a seed everywhere.
//
// The sample types are always samples/count, cpu/nanoseconds and space/bytes. Some stacks are empty
// or repeat, some locations have no name or no mapping, and some names need quoting in any format.
// drop_frames matches no function. Labels have the keys "comm", "phase", "cpu" and "bytes".
Profile RandomProfile(uint64_t seed, const RandomProfileOptions& options = {});

}  // namespace profconv

#endif  // PROFCONV_TESTS_SUPPORT_RANDOM_PROFILE_H_
