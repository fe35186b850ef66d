#ifndef PROFCONV_CONVERTERS_PERF_FORMAT_HEADER_H_
#define PROFCONV_CONVERTERS_PERF_FORMAT_HEADER_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "base/io/byte_reader.h"
#include "converters/perf/format/event.h"
#include "converters/perf/format/record_stream.h"

namespace profconv::perf {

// What a recording says about itself. A file has it in sections around the records; pipe mode sends
// the same as records.
struct Header {
  // A moment on both the samples' clock and the wall clock.
  struct ClockPair {
    uint64_t sample_nanos;
    uint64_t wall_nanos;
  };

  // Turns the processor's cycle counter into the samples' clock.
  struct CycleClock {
    uint64_t ToNanos(uint64_t cycles) const;

    uint64_t shift = 0;
    uint64_t multiplier = 0;
    uint64_t zero = 0;
    uint64_t base_cycles = 0;
    uint64_t mask = ~uint64_t{0};
  };

  // Unknown features are ignored, and a damaged one gives what it can.
  void AddFeature(uint64_t feature, absl::string_view bytes);

  // Ignores the records that are not about the recording as a whole.
  void AddRecord(const Record& record);

  // Empty unless the recording has exactly one for this path. The kernel's is under kKernelName.
  std::string BuildIdOf(absl::string_view path) const;

  ByteOrder order = ByteOrder::kLittle;
  EventTable events;
  std::string host;
  std::string kernel_release;
  std::string perf_version;
  std::string arch;  // As uname gives it.
  std::vector<std::string> command_line;
  bool is_directory = false;
  bool is_from_perf_stat = false;
  std::optional<ClockPair> clock;
  std::optional<CycleClock> cycle_clock;
  absl::flat_hash_set<uint64_t> cpu_wide_ids;               // Of the counters that follow no task.
  absl::flat_hash_map<std::string, std::string> build_ids;  // Empty where a path has two.
};

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_FORMAT_HEADER_H_
