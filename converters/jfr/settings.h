#ifndef PROFCONV_CONVERTERS_JFR_SETTINGS_H_
#define PROFCONV_CONVERTERS_JFR_SETTINGS_H_

// What a chunk says of how it was recorded. A sample is only a tick of some clock: which clock, and
// how fast it ran, each writer tells in its own way.

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "converters/jfr/chunk.h"

namespace profconv::jfr {

// Periods are in nanoseconds, and 0 if unknown.
struct Sampling {
  // The clocks behind jdk.ExecutionSample. With both, a sample's thread state tells which it is of.
  bool has_cpu = true;
  bool has_wall = false;
  int64_t cpu_period = 0;
  int64_t wall_period = 0;
  std::string counter;  // What async-profiler sampled in place of CPU time, such as "cache-misses".
};

struct Settings {
  // Whether events of this type matter to Read.
  static bool IsDescribedBy(const Type& type);

  // `events` are those, with where each one's body starts. The chunk's pools must have been read.
  static Settings Read(const Chunk& chunk,
                       const std::vector<std::pair<const Type*, const char*>>& events);

  // The JDK's period of jdk.ExecutionSample at a time since 1970.
  int64_t PeriodAt(int64_t time) const;

  bool is_from_jdk = true;           // And not from async-profiler or a fork of it.
  std::optional<Sampling> sampling;  // async-profiler states it in its first chunk only.
  std::vector<std::pair<int64_t, int64_t>> periods;  // From each time on, in order.
  std::optional<int64_t> pid;
  std::string command;
  int64_t lost_samples = 0;
  int64_t lost_bytes = 0;
};

}  // namespace profconv::jfr

#endif  // PROFCONV_CONVERTERS_JFR_SETTINGS_H_
