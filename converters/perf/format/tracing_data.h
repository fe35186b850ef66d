#ifndef PROFCONV_CONVERTERS_PERF_FORMAT_TRACING_DATA_H_
#define PROFCONV_CONVERTERS_PERF_FORMAT_TRACING_DATA_H_

#include "absl/strings/string_view.h"
#include "converters/perf/format/event.h"

namespace profconv::perf {

// Names the tracepoints that have no name yet, from the kernel's descriptions that perf saved. In
// the streams of old versions nothing else does. Damaged data names what precedes the damage.
void NameTracepoints(absl::string_view tracing_data, EventTable& events);

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_FORMAT_TRACING_DATA_H_
