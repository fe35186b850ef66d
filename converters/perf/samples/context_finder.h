#ifndef PROFCONV_CONVERTERS_PERF_SAMPLES_CONTEXT_FINDER_H_
#define PROFCONV_CONVERTERS_PERF_SAMPLES_CONTEXT_FINDER_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "converters/perf/format/header.h"
#include "converters/perf/format/sample.h"
#include "converters/perf/order/sequencer.h"
#include "converters/perf/perf.h"
#include "converters/perf/samples/sample_batch.h"

namespace profconv::perf {

// Whether `wanted`, as a user typed it, names the event.
bool IsNamed(const Event& event, absl::string_view wanted);

// Whether the event's samples are kept. A dummy's never are.
bool IsSelected(const Event& event, const PerfSelection& keep);

// The first and the last time that is kept, given that of the recording's first sample.
std::pair<uint64_t, uint64_t> SelectedSpan(const PerfSelection& keep, uint64_t first_time);

// The event whose samples give the stacks of waits, if the recording also has switch records.
const Event* EventOfWaits(const EventTable& events, const PerfSelection& keep);

// Does for each sample what depends on the records before it: finds its context, turns a group's
// running totals into periods, and drops it if it is not selected.
class ContextFinder {
 public:
  ContextFinder(Header& header, const Machine& machine, const PerfSelection& keep)
      : header_(header), machine_(machine), keep_(keep) {}

  // Runs must come in file order. `first_time` is that of the recording's first sample.
  SampleBatch Make(SampleRun run, uint64_t first_time);

  uint64_t damaged_samples() const { return damaged_samples_; }

 private:
  struct Thread {
    const Context* context = nullptr;
    Interval unchanged;
    bool is_kept = false;
  };

  enum class Treatment : uint8_t { kDrop, kPlain, kOffCpu, kSwitch };

  const Thread& ThreadAt(uint32_t pid, uint32_t tid, Moment moment, SampleBatch& batch);
  Treatment TreatmentOf(const Event& event);
  bool IsKeptCpu(const SampleRun::Entry& entry) const;
  void AddGroup(const SampleBatch::Item& item, bool is_kept, SampleBatch& batch);

  Header& header_;
  const Machine& machine_;
  const PerfSelection& keep_;
  std::vector<Treatment> treatments_;  // By event.
  // By pid and tid, for the present batch.
  absl::flat_hash_map<std::pair<uint32_t, uint32_t>, Thread> threads_;
  // By counter id and tid.
  absl::flat_hash_map<std::pair<uint64_t, uint32_t>, uint64_t> totals_;
  std::vector<Counter> counters_;
  uint64_t damaged_samples_ = 0;
};

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_SAMPLES_CONTEXT_FINDER_H_
