#ifndef PROFCONV_PROFILE_FILTER_NAMES_ANONYMIZE_H_
#define PROFCONV_PROFILE_FILTER_NAMES_ANONYMIZE_H_

#include "profile/profile.h"

namespace profconv {

// Takes out where and by whom a profile was made: its origin and comments, the folders of paths
// wherever they stand, and the binaries that no sample is in. A label's text becomes "KEY-1",
// "KEY-2" and so on, so that groups can still be compared, unless it is known to be the program's.
//
// The old text stays in the table of strings until DropUnusedStrings.
void Anonymize(Profile& profile);

}  // namespace profconv

#endif  // PROFCONV_PROFILE_FILTER_NAMES_ANONYMIZE_H_
