// Converting version 4 databases of 100,000 contexts and up to 10,000 threads. `per_value` is the
// time for each value that is read, and `added_MiB` is how far the peak of resident memory rose.

#include <malloc.h>

#include <cstdint>
#include <fstream>
#include <string>

#include "base/input.h"
#include "benchmark/benchmark.h"
#include "benchmarks/hpctoolkit_database.h"
#include "converters/hpctoolkit/hpctoolkit.h"
#include "tests/support/temp_dir.h"

namespace profconv {
namespace {

enum class Source { kLabelledThreads, kSummedThreads, kSummary };

double PeakMebibytes() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") {
  }
  double kibibytes = 0;
  status >> kibibytes;
  return kibibytes / 1024;
}

// Makes the peak what is resident now.
bool ResetPeak() {
  malloc_trim(0);
  return static_cast<bool>(std::ofstream("/proc/self/clear_refs") << "5" << std::flush);
}

void Convert(benchmark::State& state, Source source) {
  const TempDir folder;
  const HpctoolkitShape shape = {100'000, static_cast<uint32_t>(state.range(0)),
                                 static_cast<uint32_t>(state.range(1)),
                                 /*has_sums=*/source != Source::kSummedThreads};
  const HpctoolkitCounts counts = WriteHpctoolkitDatabase(shape, folder.path());
  HpctoolkitOptions options;
  if (source != Source::kLabelledThreads) options.labels.clear();
  if (!ResetPeak()) return state.SkipWithError("cannot reset the peak of memory");
  const double before = PeakMebibytes();
  for (auto _ : state) {
    Diagnostics diagnostics;
    absl::StatusOr<Input> input = Input::Open(folder.path());
    const absl::StatusOr<Profile> profile =
        input.ok() ? ConvertHpctoolkit(*input, diagnostics, options) : input.status();
    if (!profile.ok()) return state.SkipWithError(profile.status().ToString().c_str());
    int64_t total = 0;
    for (size_t i = 0; i < profile->samples.size(); ++i) total += profile->samples.value(i, 0);
    if (total != int64_t{shape.threads} * shape.samples_per_thread) {
      return state.SkipWithError("the total is wrong");
    }
  }
  const auto values = static_cast<double>(source == Source::kSummary ? counts.summary_values
                                                                     : counts.thread_values);
  state.counters["added_MiB"] = PeakMebibytes() - before;
  state.counters["values"] = values;
  state.counters["per_value"] = {
      values, benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

// One iteration each, since every run writes its database anew.
void Sizes(benchmark::internal::Benchmark* sizes) {
  sizes->ArgNames({"threads", "samples"})->Iterations(1)->Unit(benchmark::kMillisecond);
  sizes->Args({2'500, 200})->Args({5'000, 200})->Args({10'000, 200})->Args({10'000, 50});
}

BENCHMARK_CAPTURE(Convert, labelled, Source::kLabelledThreads)->Apply(Sizes);
BENCHMARK_CAPTURE(Convert, summed, Source::kSummedThreads)->Apply(Sizes);
BENCHMARK_CAPTURE(Convert, summary, Source::kSummary)->Apply(Sizes);

}  // namespace
}  // namespace profconv

BENCHMARK_MAIN();
