#ifndef PROFCONV_CONVERTERS_PERF_PROBE_H_
#define PROFCONV_CONVERTERS_PERF_PROBE_H_

#include "converters/reader.h"

namespace profconv {

// Whether perf record wrote this file or stream, or this directory with --threads or --kcore.
Confidence ProbePerf(const Preview& input);

}  // namespace profconv

#endif  // PROFCONV_CONVERTERS_PERF_PROBE_H_
