// Naming addresses in the system's own binaries, with nothing opened beforehand. The cases for
// libjvm need Debian's openjdk-17-dbg, and those for libc need libc6-dbg.

#include <glob.h>

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/io/file.h"
#include "benchmark/benchmark.h"
#include "symbolize/jit/perf_map.h"
#include "symbolize/kernel/kallsyms.h"
#include "symbolize/native/elf/elf_file.h"
#include "symbolize/symbolize.h"

namespace profconv {
namespace {

constexpr char kJvm[] = "/usr/lib/jvm/java-17-*/lib/server/libjvm.so";
constexpr char kLibc[] = "/usr/lib/*-linux-gnu/libc.so.6";
constexpr char kCompiler[] = "/usr/lib/gcc/*/*/cc1plus";  // It has only dynamic symbols.

// As many locations as the benchmark's first argument says, at random in the code of the first file
// that matches. The file is mapped at its ELF addresses. Empty, and skipped, if there is none.
Profile RandomLocations(benchmark::State& state, const char* pattern) {
  glob_t found = {};
  const std::string path = glob(pattern, 0, nullptr, &found) == 0 ? found.gl_pathv[0] : "";
  globfree(&found);
  const absl::StatusOr<std::unique_ptr<ElfFile>> file = ElfFile::Open(path);
  const ElfFile::Section* text = file.ok() ? (*file)->FindSection(".text") : nullptr;
  Profile profile;
  if (text == nullptr) {
    state.SkipWithError(absl::StrCat("no ", pattern).c_str());
    return profile;
  }
  Mapping& mapping = profile.mappings.emplace_back();
  mapping.start = RuntimeAddress(text->address.value());
  mapping.limit = mapping.start + text->size;
  mapping.offset = text->offset;
  mapping.file = profile.strings.Intern(path);
  mapping.build_id = profile.strings.Intern((*file)->build_id());
  std::mt19937_64 random(1);
  for (int64_t i = 0; i < state.range(0); ++i) {
    profile.locations.Add({0, mapping.start + random() % text->size});
  }
  return profile;
}

void Name(benchmark::State& state, const char* pattern) {
  SymbolizeOptions options;
  options.threads = static_cast<int>(state.range(1));
  for (auto _ : state) {
    Profile profile = RandomLocations(state, pattern);
    if (profile.mappings.empty()) break;
    BinaryStore binaries((SearchPaths()));
    Diagnostics silent;
    const absl::Status status = Symbolize(profile, binaries, silent, options);
    if (!status.ok()) state.SkipWithError(status.ToString().c_str());
    double frames = 0;
    profile.locations.ForEachLine([&](const Line&) { ++frames; });
    state.counters["frames"] = frames;
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

void Options(benchmark::internal::Benchmark* benchmark) {
  benchmark->ArgNames({"addresses", "threads"})
      ->MeasureProcessCPUTime()
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
}
BENCHMARK_CAPTURE(Name, jvm, kJvm)->Args({100'000, 1})->Args({100'000, 0})->Apply(Options);
BENCHMARK_CAPTURE(Name, libc, kLibc)->Args({2000, 1})->Apply(Options);
BENCHMARK_CAPTURE(Name, cc1plus, kCompiler)->Args({100'000, 1})->Apply(Options);

// The same addresses as for Name/jvm. Only the real time counts the other process.
void LlvmSymbolizer(benchmark::State& state) {
  const Profile profile = RandomLocations(state, kJvm);
  if (profile.mappings.empty()) return;
  const absl::StatusOr<UniqueFd> list = OpenTemporaryFile();
  std::string text;
  for (LocationId id = 0; id < profile.locations.size(); ++id) {
    absl::StrAppend(&text, "0x", absl::Hex(profile.locations[id].address.value()), "\n");
  }
  if (!list.ok() || !WriteAll(list->get(), "the addresses", text).ok()) {
    return state.SkipWithError("cannot write the addresses");
  }
  const std::string command =
      absl::StrCat("llvm-symbolizer-19 -e '", profile.strings[profile.mappings[0].file],
                   "' > /dev/null < /proc/$PPID/fd/", list->get());
  for (auto _ : state) {
    // NOLINTNEXTLINE(cert-env33-c): the command is our own.
    if (std::system(command.c_str()) != 0) state.SkipWithError("llvm-symbolizer-19 failed");
  }
}
BENCHMARK(LlvmSymbolizer)->Arg(100'000)->UseRealTime()->Unit(benchmark::kMillisecond);

void ParseKallsyms(benchmark::State& state) {
  const std::string text = ReadRegularFile("/proc/kallsyms").value_or("");
  for (auto _ : state) benchmark::DoNotOptimize(Kallsyms(text));
  state.SetBytesProcessed(state.iterations() * static_cast<int64_t>(text.size()));
}
BENCHMARK(ParseKallsyms)->Unit(benchmark::kMillisecond);

// Every tenth of 100,000 Java methods has an address.
void ReadJavaMap(benchmark::State& state) {
  constexpr int kMethods = 100'000;
  std::string text;
  std::vector<RuntimeAddress> addresses;
  for (uint64_t i = 0; i < kMethods; ++i) {
    const uint64_t start = 0x7f0000000000 + i * 0x100;
    absl::StrAppend(&text, absl::Hex(start), " 100 long a.b.C", i / 20, ".f", i, "(int, a.D)\n");
    if (i % 10 == 0) addresses.emplace_back(start + 8);
  }
  for (auto _ : state) {
    Answers answers;
    benchmark::DoNotOptimize(ReadPerfMap(text, addresses, DemangleStyle::kShort, answers));
  }
  state.SetItemsProcessed(state.iterations() * kMethods);
}
BENCHMARK(ReadJavaMap)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace profconv

BENCHMARK_MAIN();
