// Aggregating, writing, reading, filtering and reporting a profile of 200,000 samples with stacks
// of up to 40 frames, and merging 1,000 small ones.

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/input.h"
#include "base/sink.h"
#include "benchmark/benchmark.h"
#include "profile/builder.h"
#include "profile/codec.h"
#include "profile/filter.h"
#include "profile/merge.h"
#include "report/folded.h"
#include "report/top.h"
#include "tests/support/random_profile.h"
#include "tests/support/temp_dir.h"

namespace profconv {
namespace {

constexpr size_t kSamples = 200'000;

const Profile& LargeProfile() {
  static const Profile& profile = *new Profile(RandomProfile(1, {kSamples, 40}));
  return profile;
}

class CountingSink : public Sink {
 public:
  absl::Status Write(absl::string_view bytes) override {
    size += bytes.size();
    return absl::OkStatus();
  }

  size_t size = 0;
};

void Check(benchmark::State& state, const absl::Status& status) {
  if (!status.ok()) state.SkipWithError(status.ToString().c_str());
}

// The samples cycle through this many stacks: a few are a hot loop, and all a large build.
void Aggregate(benchmark::State& state) {
  const SampleTable& samples = LargeProfile().samples;
  const auto stacks = static_cast<size_t>(state.range(0));
  for (auto _ : state) {
    Profile sum;
    sum.AddSampleType("samples", "count");
    ProfileBuilder builder(sum);
    for (size_t i = 0; i < kSamples; ++i) builder.AddSample(samples.stack(i % stacks), {1});
    benchmark::DoNotOptimize(sum);
  }
  state.SetItemsProcessed(state.iterations() * kSamples);
}
BENCHMARK(Aggregate)->ArgName("stacks")->Arg(1000)->Arg(kSamples)->Unit(benchmark::kMillisecond);

void Write(benchmark::State& state) {
  const Profile& profile = LargeProfile();
  const WriteOptions options = {state.range(0) != 0, static_cast<int>(state.range(1))};
  for (auto _ : state) {
    CountingSink sink;
    Check(state, WriteProfile(profile, sink, options));
    state.counters["output_bytes"] = static_cast<double>(sink.size);
  }
  state.SetItemsProcessed(state.iterations() * kSamples);
}
BENCHMARK(Write)
    ->ArgNames({"gzip", "threads"})
    ->Args({0, 1})
    ->Args({1, 1})
    ->Args({1, 0})
    ->MeasureProcessCPUTime()
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

void Read(benchmark::State& state) {
  StringSink stored;
  Check(state, WriteProfile(LargeProfile(), stored, {state.range(0) != 0}));
  for (auto _ : state) {
    Input input = Input::FromBytes(stored.bytes(), "the profile");
    Check(state, ReadProfile(input).status());
  }
  state.SetItemsProcessed(state.iterations() * kSamples);
}
BENCHMARK(Read)->ArgName("gzip")->Arg(0)->Arg(1)->Unit(benchmark::kMillisecond);

// The inputs cycle through this many profiles, which decides the size of the sum.
void Merge(benchmark::State& state) {
  constexpr int64_t kInputs = 1000;
  const TempDir folder;
  std::vector<std::string> paths;
  for (int64_t i = 0; i < kInputs; ++i) {
    StringSink stored;
    Check(state, WriteProfile(RandomProfile(i % state.range(0), {1000, 40}), stored));
    paths.push_back(folder.Write(absl::StrCat(i), stored.bytes()));
  }
  MergeOptions options;
  options.threads = static_cast<int>(state.range(1));
  Diagnostics silent;
  for (auto _ : state) Check(state, MergeFiles(paths, silent, options).status());
  state.SetItemsProcessed(state.iterations() * kInputs);
}
BENCHMARK(Merge)
    ->ArgNames({"distinct", "threads"})
    ->ArgsProduct({{10, 1000}, {1, 0}})
    ->MeasureProcessCPUTime()
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

void Filter(benchmark::State& state) {
  FilterOptions options;
  options.focus = {"1"};
  options.hide = {"2$"};
  options.tag_ignore = {"cpu=0"};
  Diagnostics silent;
  for (auto _ : state) {
    state.PauseTiming();
    Profile profile = LargeProfile();
    state.ResumeTiming();
    Check(state, FilterProfile(profile, silent, options));
  }
  state.SetItemsProcessed(state.iterations() * kSamples);
}
BENCHMARK(Filter)->Unit(benchmark::kMillisecond);

void TopByLabel(benchmark::State& state) {
  const Profile& profile = LargeProfile();
  TopOptions options;
  options.by = {"cpu"};
  Diagnostics silent;
  for (auto _ : state) Check(state, ComputeTop(profile, silent, options).status());
  state.SetItemsProcessed(state.iterations() * kSamples);
}
BENCHMARK(TopByLabel)->Unit(benchmark::kMillisecond);

void Fold(benchmark::State& state) {
  const Profile& profile = LargeProfile();
  Diagnostics silent;
  for (auto _ : state) Check(state, FoldStacks(profile, silent).status());
  state.SetItemsProcessed(state.iterations() * kSamples);
}
BENCHMARK(Fold)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace profconv

BENCHMARK_MAIN();
