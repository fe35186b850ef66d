#ifndef PROFCONV_CONVERTERS_JFR_EVENTS_H_
#define PROFCONV_CONVERTERS_JFR_EVENTS_H_

// Sums up one chunk's events. It touches nothing shared, so chunks are read in parallel.

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/input.h"
#include "converters/jfr/chunk.h"
#include "converters/jfr/settings.h"
#include "converters/jfr/stacks.h"
#include "profile/timeline.h"

namespace profconv::jfr {

// The events that measure one thing in one way. Those of one thing are listed together, best first.
enum class Source : uint8_t {
  kCpuTimeSamples,
  kDatadogCpuSamples,
  kExecutionSamples,
  kWallSamples,
  kAllocationSamples,
  kDatadogAllocations,
  kTlabs,
  kLiveObjects,
  kMonitors,
  kParks,
  kMallocs,
};
inline constexpr size_t kSourceCount = static_cast<size_t>(Source::kMallocs) + 1;

struct Amount {
  int64_t count = 0;
  int64_t weight = 0;  // Nanoseconds or bytes. 0 for samples that do not state their period.
};

struct ChunkEvents {
  // The events that differ only in time and amount.
  struct Group {
    Source source = Source::kExecutionSamples;
    uint32_t stack = 0;   // A number that `stacks` gave.
    uint32_t thread = 0;  // An index into `threads`.
    uint32_t detail = 0;  // An index into `details`.
    Amount sum;
  };
  struct Moment {
    int64_t time = 0;  // In nanoseconds since 1970.
    uint32_t group = 0;
    Amount amount;
  };

  Settings settings;
  ChunkStacks stacks;
  std::vector<Thread> threads;
  std::vector<std::string> details;  // A sample's thread state, or another event's class.
  std::vector<Group> groups;
  std::vector<Moment> moments;               // One for each event, if they were asked for.
  std::map<std::string, uint64_t> left_out;  // The profilers' other events, by type.
};

absl::StatusOr<ChunkEvents> ReadEvents(const ChunkHeader& header, const Input& input,
                                       bool with_moments);

}  // namespace profconv::jfr

#endif  // PROFCONV_CONVERTERS_JFR_EVENTS_H_
