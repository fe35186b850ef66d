#ifndef PROFCONV_CLI_COMMON_PERF_FLAGS_H_
#define PROFCONV_CLI_COMMON_PERF_FLAGS_H_

#include "cli/common/flags.h"
#include "converters/perf/perf.h"

namespace profconv::cli {

// Declares the flags that set `options`.
void AddPerfFlags(Flags& flags, PerfOptions& options);

}  // namespace profconv::cli

#endif  // PROFCONV_CLI_COMMON_PERF_FLAGS_H_
