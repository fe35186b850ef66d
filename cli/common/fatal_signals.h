#ifndef PROFCONV_CLI_COMMON_FATAL_SIGNALS_H_
#define PROFCONV_CLI_COMMON_FATAL_SIGNALS_H_

#include "base/output.h"

namespace profconv::cli {

// From now on an interrupt, a mapped file that shrinks and a lack of memory each end the process
// with a message, after abandoning `output`. A file over the size limit is a write error. Both
// arguments must live until the process ends.
void HandleFatalSignals(const char* program, Output* output);

// Ctrl-C reaches every program of a pipeline, and a profiler then writes its last samples. After
// this, the first SIGINT is only noted, and the second is fatal.
void OutlastOneInterrupt();

}  // namespace profconv::cli

#endif  // PROFCONV_CLI_COMMON_FATAL_SIGNALS_H_
