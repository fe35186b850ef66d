#ifndef PROFCONV_REPORT_INFO_INFO_H_
#define PROFCONV_REPORT_INFO_INFO_H_

#include <string>

#include "profile/profile.h"

namespace profconv {

// What a profile holds, as lines for a terminal: its span of time, its sample types with their
// totals, its labels, and its binaries with the share of their frames that have names.
std::string DescribeProfile(const Profile& profile);

}  // namespace profconv

#endif  // PROFCONV_REPORT_INFO_INFO_H_
