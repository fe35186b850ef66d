#ifndef PROFCONV_CONVERTERS_PERF_SAMPLES_STACK_COUNTER_H_
#define PROFCONV_CONVERTERS_PERF_SAMPLES_STACK_COUNTER_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "base/containers/hash_index.h"
#include "converters/perf/samples/labels.h"
#include "converters/perf/samples/sample_batch.h"
#include "converters/perf/samples/stack_walker.h"

namespace profconv::perf {

// A batch's samples as stacks, with those that are evidently the same added up.
struct StackCounts {
  struct Row {
    const Event* event;    // Whose record it was.
    const Event* counted;  // What it counts for.
    const Context* context;
    uint32_t stack_end;  // Its stack follows that of the row before.
    uint64_t samples;
    uint64_t period;
  };

  // One sample of a row.
  struct Occurrence {
    uint64_t time;
    uint64_t period;
    uint32_t row;
  };

  std::vector<Row> rows;
  std::vector<Occurrence> occurrences;  // If the batch asks for them, of the samples with a time.
  std::vector<Occurrence> departures;   // Of the samples after which a thread waits.
  std::vector<uint32_t> stacks;         // Indices into `addresses`.
  std::vector<PlacedAddress> addresses;
  std::vector<uint64_t> label_numbers;  // Equally many for each row.
  uint64_t damaged_samples = 0;
};

// The parallel stage of a conversion. Each thread needs its own.
class StackCounter {
 public:
  StackCounter(const Labeler& labeler, StackWalker walker)
      : labeler_(labeler), walker_(std::move(walker)) {}

  StackCounts Run(const SampleBatch& batch);

 private:
  // What a row's stack was made from.
  struct Source {
    CpuMode mode;
    uint32_t epoch;
    uint64_t ip;
    uint64_t link_register;
    absl::string_view callchain;
  };

  void AddRow(const SampleBatch::Item& item, const Sample& sample, uint32_t epoch,
              StackCounts& counts);
  uint32_t FindRow(const SampleBatch::Item& item, const Sample& sample, uint32_t epoch,
                   const StackCounts& counts);

  const Labeler& labeler_;
  StackWalker walker_;
  HashIndex index_;
  std::vector<Source> sources_;  // By row.
  std::vector<uint64_t> numbers_;
  size_t last_stacks_size_ = 0;
};

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_SAMPLES_STACK_COUNTER_H_
