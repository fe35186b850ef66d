#include "load/readers.h"

#include "converters/callgrind/callgrind.h"
#include "converters/firefox/firefox.h"
#include "converters/heaptrack/heaptrack.h"
#include "converters/hpctoolkit/probe.h"
#include "converters/hprof/hprof.h"
#include "converters/jfr/jfr.h"
#include "converters/legacy/probe.h"
#include "converters/massif/massif.h"
#include "converters/otlp/otlp.h"
#include "converters/perf/probe.h"
#include "converters/perf/quipper/quipper.h"
#include "converters/pstats/pstats.h"
#include "converters/speedscope/speedscope.h"
#include "converters/stacks/dumps/dumps.h"
#include "converters/stacks/readers.h"
#include "converters/v8/v8.h"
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
    {"hprof", "the JVM's HPROF text", ProbeHprof, Read<ConvertHprof>, kSums},
    {"dumps", "a dump of stacks", ProbeDumps, Read<ConvertDumps>, kSums},
    {"jfr", "a Java Flight Recorder file", ProbeJfr, Read<ConvertJfr>},
    {"callgrind", "a callgrind profile", ProbeCallgrind, Read<ConvertCallgrind>, kSums},
    {"pstats", "the statistics of Python's cProfile", ProbePstats, Read<ConvertPstats>},
    {"massif", "a Massif profile", ProbeMassif, Read<ConvertMassif>, kSums},
    {"heaptrack", "a heaptrack recording", ProbeHeaptrack, Read<ConvertHeaptrack>, kSums},
    {"v8", "a V8 profile", ProbeV8, Read<ConvertV8>},
    {"speedscope", "a speedscope file", ProbeSpeedscope, Read<ConvertSpeedscope>},
    {"firefox", "a Firefox profile", ProbeFirefox, Read<ConvertFirefox>, kAddresses},
    {"otlp", "an OpenTelemetry profile", ProbeOtlp, Read<ConvertOtlp>, kAddresses},
    {"quipper", "a PerfDataProto", ProbeQuipper, ReadRecording<ConvertQuipper>,
     kAddresses | Reader::kCutsTime},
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
