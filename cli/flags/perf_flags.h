#ifndef PROFCONV_CLI_FLAGS_PERF_FLAGS_H_
#define PROFCONV_CLI_FLAGS_PERF_FLAGS_H_

#include "cli/common/flags.h"
#include "load/readers.h"

namespace profconv::cli {

// Declares the flags that only perf recordings have.
void AddPerfFlags(Flags& flags, LoadOptions& options);

}  // namespace profconv::cli

#endif  // PROFCONV_CLI_FLAGS_PERF_FLAGS_H_
