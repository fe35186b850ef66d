// The targets whose result is a profile.

#include <string>
#include <utility>

#include "base/diagnostics.h"
#include "base/input.h"
#include "base/sink.h"
#include "converters/hpctoolkit/hpctoolkit.h"
#include "converters/legacy/legacy.h"
#include "converters/perf/perf.h"
#include "converters/stacks/stacks.h"
#include "export/writers.h"
#include "load/readers.h"
#include "profile/codec.h"
#include "profile/filter.h"
#include "profile/merge.h"
#include "report/flame/flame.h"
#include "report/folded.h"
#include "report/top.h"
#include "symbolize/symbolize.h"
#include "tests/fuzz/files.h"
#include "tests/fuzz/targets.h"

namespace profconv::fuzz {
namespace {

Input InputOf(absl::string_view bytes) { return Input::FromBytes(std::string(bytes), "input"); }

std::string Encode(const Profile& profile) {
  StringSink sink;
  const absl::Status written = WriteProfile(profile, sink, {/*gzip=*/false, /*threads=*/1});
  Require(written.ok(), written.message());
  return sink.bytes();
}

// Whatever went in, what comes out is a sound profile: the reader, which checks every id and mends
// bad UTF-8, takes it and changes nothing.
bool IsUsable(const absl::StatusOr<Profile>& profile) {
  if (!profile.ok()) return false;
  const std::string encoded = Encode(*profile);
  Input input = InputOf(encoded);
  const absl::StatusOr<Profile> again = ReadProfile(input);
  Require(again.ok(), again.status().message());
  Require(Encode(*again) == encoded, "the profile changes when it is written and read");
  return profile->samples.size() > 0;
}

absl::StatusOr<Profile> FromPerf(absl::string_view bytes, BinaryStore& binaries) {
  PerfOptions options;
  options.threads = 1;
  for (auto label = PerfLabel::kDataSrc; Choice(bytes, 3) != 0 && label != PerfLabel::kComm;) {
    options.labels.push_back(label);
    label = static_cast<PerfLabel>(static_cast<int>(label) - 1);
  }
  Input input = InputOf(bytes);
  Diagnostics diagnostics;
  return ConvertPerf(input, binaries, diagnostics, options);
}

bool Perf(absl::string_view bytes) {
  const Files none;
  const OnlyFiles only(none);
  BinaryStore binaries{SearchPaths()};
  return IsUsable(FromPerf(bytes, binaries));
}

// A recording with the binaries, jitdumps, perf maps and kallsyms that it leads to.
bool PerfWithFiles(absl::string_view bytes) {
  const Files files = Unpack(bytes);
  const OnlyFiles only(files);
  SearchPaths paths;
  if (files.count("kallsyms") != 0) paths.kallsyms = "kallsyms";
  BinaryStore binaries(paths);
  absl::StatusOr<Profile> profile = FromPerf(files.at(""), binaries);
  SymbolizeOptions options;
  options.threads = 1;
  Diagnostics diagnostics;
  return profile.ok() && Symbolize(*profile, binaries, diagnostics, options).ok() &&
         IsUsable(profile) && !profile->functions.empty();
}

bool Legacy(absl::string_view bytes) {
  LegacyOptions options;
  options.thread_labels = Choice(bytes, 2) == 0;
  options.scale_mutex = Choice(bytes, 3) == 0;
  options.demangle = static_cast<DemangleStyle>(Choice(bytes, 5) % 4);
  Input input = InputOf(bytes);
  Diagnostics diagnostics;
  return IsUsable(ConvertLegacy(input, diagnostics, options));
}

bool Hpctoolkit(absl::string_view bytes) {
  HpctoolkitOptions options;
  options.detail = static_cast<HpctoolkitDetail>(Choice(bytes, 3));
  if (Choice(bytes, 2) == 0) options.labels = {HpctoolkitLabel::kNode, HpctoolkitLabel::kGpuStream};
  Diagnostics diagnostics;
  return IsUsable(ConvertHpctoolkitFiles(Unpack(bytes), diagnostics, options));
}

bool Stacks(absl::string_view bytes) {
  StacksOptions options;
  if (Choice(bytes, 2) == 0) {
    options.labels = {StacksLabel::kPid, StacksLabel::kTid, StacksLabel::kCpu,
                      StacksLabel::kTimestampNs};
  }
  Input input = InputOf(bytes);
  Diagnostics diagnostics;
  return IsUsable(ConvertStacks(input, diagnostics, options));
}

void Report(const Profile& profile, TopOptions::Granularity granularity) {
  Diagnostics diagnostics;
  FoldStacks(profile, diagnostics).IgnoreError();
  FlameGraph(profile, diagnostics).IgnoreError();
  for (const std::vector<std::string>& by : {std::vector<std::string>{}, {"size", "thread"}}) {
    const auto top = ComputeTop(profile, diagnostics, {"", granularity, !by.empty(), by});
    if (top.ok()) Require(!TopAsText(*top).empty() && !TopAsCsv(*top).empty(), "an empty report");
  }
}

void Export(const Profile& profile, size_t choice) {
  StringSink sink;
  Diagnostics diagnostics;
  ExportProfile(profile, Writers()[choice % Writers().size()], sink, diagnostics, {"", "", 1})
      .IgnoreError();
}

void Merge(const Profile& profile, bool subtracts) {
  Merger merger("source");
  if (!merger.Add(profile, "a").ok()) return;
  (subtracts ? merger.Subtract(profile, "b") : merger.Add(profile, "b")).IgnoreError();
  Diagnostics diagnostics;
  Profile sum = std::move(merger).Finish(diagnostics);
  if (subtracts) NormalizeDifference(sum);
  IsUsable(std::move(sum));
}

void Filter(Profile profile) {
  FilterOptions options;
  options.hide = {"g"};
  options.show_from = {"a"};
  options.tag_ignore = {"size=1kb:"};
  Diagnostics diagnostics;
  if (FilterProfile(profile, diagnostics, options).ok()) IsUsable(std::move(profile));
}

// The reader, and then what the filters do with a profile that it has let through.
bool Codec(absl::string_view bytes) {
  Input input = InputOf(bytes);
  const absl::StatusOr<Profile> profile = ReadProfile(input);
  if (!profile.ok()) return false;
  Report(*profile, static_cast<TopOptions::Granularity>(Choice(bytes, 3)));
  Export(*profile, Choice(bytes, 97));
  Merge(*profile, Choice(bytes, 2) == 0);
  if (Choice(bytes, 5) == 0) Filter(*profile);
  return IsUsable(profile);
}

}  // namespace

// One row of the table of readers, the probes, and one of the writers.
bool Format(const char* name, absl::string_view bytes) {
  const Files none;
  const OnlyFiles only(none);
  Input input = InputOf(bytes);
  ChooseReader(input).IgnoreError();
  BinaryStore binaries{SearchPaths()};
  Diagnostics diagnostics;
  LoadOptions options;
  options.format = name;
  options.timeline = Choice(bytes, 2) == 0;
  options.threads = 1;
  const absl::StatusOr<Profile> profile = LoadProfile(input, binaries, diagnostics, options);
  if (profile.ok()) Export(*profile, Choice(bytes, 97));
  return IsUsable(profile);
}

// Forms that one converter tells apart differ only in their seeds.
std::vector<Target> ProfileTargets() {
  std::vector<Target> targets = {
      {"perf", Perf},
      {"perf_with_files", PerfWithFiles},
      {"legacy_contention", Legacy},
      {"legacy_counts", Legacy},
      {"legacy_cpu", Legacy},
      {"legacy_heap", Legacy},
      {"legacy_java", Legacy},
      {"legacy_jemalloc", Legacy},
      {"legacy_raw", Legacy},
      {"legacy_threadz", Legacy},
      {"hpctoolkit_4", Hpctoolkit},
      {"hpctoolkit_xml", Hpctoolkit},
      {"folded", Stacks},
      {"perf_script", Stacks},
      {"codec", Codec},
  };
  for (const char* name : {"callgrind", "dumps", "firefox", "heaptrack", "hprof", "jfr", "massif",
                           "otlp", "pstats", "quipper", "speedscope", "v8"}) {
    targets.push_back({name, [name](absl::string_view bytes) { return Format(name, bytes); }});
  }
  return targets;
}

}  // namespace profconv::fuzz
