#ifndef PROFCONV_CONVERTERS_PERF_LOSSES_H_
#define PROFCONV_CONVERTERS_PERF_LOSSES_H_

#include <cstdint>

#include "absl/strings/string_view.h"
#include "base/diagnostics.h"
#include "converters/perf/format/record_stream.h"
#include "profile/profile.h"

namespace profconv::perf {

// What a recording saw but has no usable samples for.
class Losses {
 public:
  // Ignores the records that tell of no loss.
  void AddRecord(const Record& record, ByteOrder order);

  void AddDamagedSamples(uint64_t count) { damaged_samples_ += count; }

  // Gives a warning for each kind of loss. `samples` is how many the recording holds.
  void Report(absl::string_view input, uint64_t samples, Profile& profile,
              Diagnostics& diagnostics) const;

 private:
  uint64_t lost_records_ = 0;
  uint64_t lost_samples_ = 0;
  uint64_t damaged_samples_ = 0;
  uint32_t trace_kind_ = 0;
  bool has_trace_ = false;
  bool maps_timed_out_ = false;
};

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_LOSSES_H_
