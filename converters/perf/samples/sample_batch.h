#ifndef PROFCONV_CONVERTERS_PERF_SAMPLES_SAMPLE_BATCH_H_
#define PROFCONV_CONVERTERS_PERF_SAMPLES_SAMPLE_BATCH_H_

#include <cstdint>
#include <deque>
#include <vector>

#include "converters/perf/format/event.h"
#include "converters/perf/format/record_stream.h"
#include "converters/perf/machine/machine.h"
#include "converters/perf/machine/switch.h"

namespace profconv::perf {

// Samples with all that is needed to decode them on any thread.
struct SampleBatch {
  struct Item {
    const char* record;
    const Event* event;
    const Context* context;
    // Set where the sample counts for a member of its event's group, with this period.
    const Event* member = nullptr;
    uint64_t member_period = 0;
    bool is_packed_off_cpu = false;  // See UnpackOffCpuSample.
    bool is_switch = false;          // Its thread is about to wait: see Waits.
  };

  bool needs_times = false;
  uint64_t kept_until = UINT64_MAX;
  std::vector<Switch> switches;
  std::vector<Item> items;
  std::deque<Context> contexts;
  std::vector<BlockOwner> owners;
};

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_SAMPLES_SAMPLE_BATCH_H_
