#ifndef PROFCONV_PROFILE_FILTER_NAMES_OWN_CODE_H_
#define PROFCONV_PROFILE_FILTER_NAMES_OWN_CODE_H_

#include <vector>

#include "profile/profile.h"

namespace profconv {

// Tells the user's code from that of the kernel, system and standard libraries, runtimes and
// installed packages, by a frame's binary, source file and name.
//
// Gives, for each location, whether it has a frame of the user's, and takes the others out of those
// that have. Code without a name is the user's if its binary is.
std::vector<bool> KeepOwnFrames(Profile& profile);

}  // namespace profconv

#endif  // PROFCONV_PROFILE_FILTER_NAMES_OWN_CODE_H_
