#ifndef PROFCONV_CONVERTERS_PERF_MACHINE_SWITCH_H_
#define PROFCONV_CONVERTERS_PERF_MACHINE_SWITCH_H_

#include <cstdint>

namespace profconv::perf {

// A thread leaves a CPU, or comes back to one.
struct Switch {
  enum class Kind : uint8_t { kIn, kBlocked, kPreempted };

  uint64_t time;
  uint32_t tid;
  Kind kind;
};

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_MACHINE_SWITCH_H_
