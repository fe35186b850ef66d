// Decoding and converting a recording of 500,000 samples with call chains of 24 frames.

#include <linux/perf_event.h>

#include <cstdint>
#include <cstring>
#include <random>
#include <string>
#include <vector>

#include "benchmark/benchmark.h"
#include "converters/perf/format/recording.h"
#include "converters/perf/format/sample.h"
#include "converters/perf/perf.h"

namespace profconv {
namespace {

constexpr uint64_t kSamples = 500'000;
constexpr uint64_t kDepth = 24;
constexpr uint64_t kTask = 0x1'0000'0001;  // The pid and the tid.
constexpr uint64_t kCodeAt = 0x400000;
constexpr uint64_t kCodeSize = 1 << 20;

void AddRecord(uint32_t type, const std::vector<uint64_t>& body, std::string& out) {
  const perf_event_header header = {type, PERF_RECORD_MISC_USER,
                                    static_cast<uint16_t>(8 + 8 * body.size())};
  out.append(reinterpret_cast<const char*>(&header), sizeof header);
  out.append(reinterpret_cast<const char*>(body.data()), 8 * body.size());
}

// In pipe mode. The samples draw from this many stacks, which share their outer halves.
std::string MakeRecording(uint64_t stacks) {
  std::string out("PERFILE2\x10\0\0\0\0\0\0\0", 16);
  perf_event_attr attr = {PERF_TYPE_SOFTWARE, sizeof attr};
  attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD |
                     PERF_SAMPLE_CALLCHAIN;
  std::vector<uint64_t> body(sizeof attr / 8);
  std::memcpy(body.data(), &attr, sizeof attr);
  AddRecord(perf::kRecordAttr, body, out);
  AddRecord(PERF_RECORD_MMAP, {kTask, kCodeAt, kCodeSize, 0, '/' | 'a' << 8}, out);

  std::mt19937_64 dice(1);
  for (uint64_t time = 1; time <= kSamples; ++time) {
    std::minstd_rand inner(1 + dice() % stacks);
    const uint64_t ip = kCodeAt + inner() % kCodeSize;
    body = {ip, kTask, time, 1000, 1 + kDepth, PERF_CONTEXT_USER, ip};
    for (uint64_t depth = 1; depth < kDepth; ++depth) {
      body.push_back(kCodeAt + 64 * (depth < kDepth / 2 ? 1 + inner() % 2000 : depth));
    }
    AddRecord(PERF_RECORD_SAMPLE, body, out);
    if (time % 2000 == 0) AddRecord(perf::kRecordFinishedRound, {}, out);
  }
  return out;
}

Input Open(benchmark::State& state, const std::string& bytes) {
  state.PauseTiming();
  Input input = Input::FromBytes(bytes, "the recording");
  state.ResumeTiming();
  return input;
}

void Decode(benchmark::State& state) {
  const std::string bytes = MakeRecording(1000);
  int64_t samples = 0;
  for (auto _ : state) {
    Input input = Open(state, bytes);
    perf::Recording recording;
    if (!recording.Open(input).ok()) return state.SkipWithError("not a recording");
    perf::RecordStream stream = recording.Read(recording.parts()[0]);
    perf::Sample sample;
    for (perf::Record record; stream.Next(record);) {
      if (record.type == perf::kRecordSample) {
        samples += perf::DecodeSample(recording.header().events[0], record.bytes.begin(), sample);
      } else {
        recording.header().AddRecord(record);
      }
    }
  }
  state.SetItemsProcessed(samples);
}
BENCHMARK(Decode)->Unit(benchmark::kMillisecond);

void Convert(benchmark::State& state) {
  const std::string bytes = MakeRecording(state.range(0));
  PerfOptions options;
  options.threads = static_cast<int>(state.range(1));
  for (auto _ : state) {
    Input input = Open(state, bytes);
    BinaryStore binaries;
    CollectedDiagnostics diagnostics;
    const absl::StatusOr<Profile> profile = ConvertPerf(input, binaries, diagnostics, options);
    if (!profile.ok()) return state.SkipWithError(profile.status().ToString().c_str());
    state.counters["stacks"] = static_cast<double>(profile->samples.size());
  }
  state.SetItemsProcessed(state.iterations() * kSamples);
}
BENCHMARK(Convert)
    ->ArgNames({"stacks", "threads"})
    ->ArgsProduct({{1000, kSamples}, {1, 0}})
    ->MeasureProcessCPUTime()
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace profconv

BENCHMARK_MAIN();
