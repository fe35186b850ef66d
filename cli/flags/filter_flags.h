#ifndef PROFCONV_CLI_FLAGS_FILTER_FLAGS_H_
#define PROFCONV_CLI_FLAGS_FILTER_FLAGS_H_

#include "cli/common/flags.h"
#include "profile/filter.h"

namespace profconv::cli {

// Declares --focus and its kin, which every filter has.
void AddFilterFlags(Flags& flags, FilterOptions& options);

}  // namespace profconv::cli

#endif  // PROFCONV_CLI_FLAGS_FILTER_FLAGS_H_
