#ifndef PROFCONV_CONVERTERS_PERF_FORMAT_EVENT_NAMES_H_
#define PROFCONV_CONVERTERS_PERF_FORMAT_EVENT_NAMES_H_

#include <string>

#include "absl/strings/string_view.h"
#include "converters/perf/format/event.h"

namespace profconv::perf {

// The recorded name, or else the one that perf would have given the event.
std::string NameOf(const Event& event);

// "cycles" for "cycles:ppp", "cpu_core/cycles/u" and "cycles/period=9/". A tracepoint keeps its
// colon.
absl::string_view BareEventName(absl::string_view name);

// Whether its samples stand for the time that a thread spent off the CPU.
bool IsOffCpu(const Event& event);

// Whether it has a sample for each time that a thread leaves the CPU.
bool SamplesEachSwitch(const Event& event);

// The unit of its periods.
absl::string_view UnitOf(const Event& event);

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_FORMAT_EVENT_NAMES_H_
