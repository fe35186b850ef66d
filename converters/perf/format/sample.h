#ifndef PROFCONV_CONVERTERS_PERF_FORMAT_SAMPLE_H_
#define PROFCONV_CONVERTERS_PERF_FORMAT_SAMPLE_H_

#include <cstdint>
#include <vector>

#include "absl/strings/string_view.h"
#include "converters/perf/format/abi.h"
#include "converters/perf/format/event.h"

namespace profconv::perf {

// The fields of a sample that follow its call chain.
struct RareFields {
  absl::string_view raw;
  absl::string_view branches;
  bool user_is_32_bit = false;
  absl::string_view user_registers;
  absl::string_view user_stack;  // Only the part that was filled.
  uint64_t weight = 0;
  uint64_t data_src = 0;
  uint64_t cgroup = 0;
  uint64_t data_page_size = 0;
  uint64_t code_page_size = 0;
};

// The fields of a sample record, in place. Those that its event lacks are zero or empty, and arrays
// are in the recording's byte order.
struct Sample : RareFields {
  CpuMode mode = CpuMode::kUnknown;
  uint64_t ip = 0;
  uint32_t pid = kNoTask;
  uint32_t tid = kNoTask;
  uint64_t time = 0;
  uint32_t cpu = 0;
  uint64_t period = 0;  // The event's own if the record has none.
  absl::string_view counters;
  absl::string_view callchain;
  bool has_rare_fields = false;
};

// Gives false if the record is shorter than its fields. It must hold the fixed ones.
bool DecodeSample(const Event& event, const char* record, Sample& sample);

// From perf 6.16, an off-CPU sample is about a task other than the one that ran, and has that
// task's ids, time off the CPU and stack in its raw data. This moves them to their usual fields.
// The pid and the tid may be the wrong way round: perf's BPF program writes the tid first.
bool UnpackOffCpuSample(const Event& event, Sample& sample);

// One of the running totals that a sample of a group's leader carries.
struct Counter {
  uint64_t id;
  uint64_t total;
};

void DecodeCounters(const Event& event, const Sample& sample, std::vector<Counter>& counters);

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_FORMAT_SAMPLE_H_
