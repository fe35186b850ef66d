#include "load/readers.h"

#include "converters/hpctoolkit/probe.h"
#include "converters/legacy/probe.h"
#include "converters/perf/probe.h"
#include "converters/stacks/readers.h"
#include "load/adapters.h"
#include "profile/proto/probe.h"

namespace profconv {
namespace {

constexpr int kAddresses = Reader::kHasAddresses;
constexpr int kSums = Reader::kSumsAsItReads;

constexpr Reader kReaders[] = {
    {"pprof", "a profile.proto", ProbeProfile, ReadPprof, kAddresses | Reader::kIsStored},
    {"perf", "a perf recording", ProbePerf, ReadRecording<ConvertPerf>,
     kAddresses | Reader::kCutsTime},
    {"legacy", "a legacy pprof profile", ProbeLegacy, ReadLegacy, kAddresses | kSums},
    {"hpctoolkit", "an HPCToolkit database", ProbeHpctoolkit, ReadHpctoolkit},
    {"folded", "a list of folded stacks", ProbeFolded, ReadFolded, kSums},
    {"perf-script", "the text of perf script", ProbePerfScript, ReadPerfScript, kSums},
};

}  // namespace

absl::Span<const Reader> Readers() { return kReaders; }

const Reader* FindReader(absl::string_view name) {
  for (const Reader& reader : kReaders) {
    if (reader.name == name) return &reader;
  }
  return nullptr;
}

}  // namespace profconv
