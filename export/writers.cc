#include "export/writers.h"

#include <fnmatch.h>

#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/io/gzip_writer.h"
#include "base/path.h"
#include "base/status.h"
#include "export/callgrind/callgrind.h"
#include "export/firefox/firefox.h"
#include "export/otlp/otlp.h"
#include "export/speedscope/speedscope.h"
#include "export/svg/svg.h"
#include "profile/codec.h"
#include "report/flame/flame.h"
#include "report/folded.h"

namespace profconv {
namespace {

absl::Status WritePprof(const Profile& profile, Sink& sink, Diagnostics& /*diagnostics*/,
                        const ExportOptions& options) {
  return WriteProfile(profile, sink, {/*gzip=*/true, options.threads});
}

absl::Status WriteFolded(const Profile& profile, Sink& sink, Diagnostics& diagnostics,
                         const ExportOptions& options) {
  return WriteFoldedStacks(profile, sink, diagnostics, {options.sample_type});
}

absl::Status WriteFlame(const Profile& profile, Sink& sink, Diagnostics& diagnostics,
                        const ExportOptions& options) {
  return WriteFlameGraph(profile, sink, diagnostics, {options.sample_type, options.title});
}

constexpr int kTimes = Writer::kShowsTimes;

constexpr Writer kWriters[] = {
    {"pprof", "profile.proto, for pprof and most services", "", WritePprof,
     Writer::kIsBinary | Writer::kIsGzipped},
    {"folded", "folded stacks, for FlameGraph and scripts", "*.folded", WriteFolded},
    {"flame", "a flame graph, as one page that works offline", "*.html *.htm", WriteFlame, kTimes},
    {"svg", "a still flame graph, for a pull request or a wiki", "*.svg", WriteSvg},
    {"firefox", "the Firefox Profiler's processed format", "*.json", WriteFirefox, kTimes},
    {"speedscope", "speedscope's JSON", "*.speedscope.json", WriteSpeedscope, kTimes},
    {"callgrind", "the callgrind format, for KCachegrind", "*.callgrind callgrind.out*",
     WriteCallgrind},
    {"otlp", "OpenTelemetry profiles 1.11", "*.otlp", WriteOtlp, kTimes | Writer::kIsBinary},
    {"otlp-json", "the same, as JSON", "*.otlp.json", WriteOtlpJson, kTimes},
};

}  // namespace

absl::Span<const Writer> Writers() { return kWriters; }

const Writer* FindWriter(absl::string_view name) {
  for (const Writer& writer : kWriters) {
    if (writer.name == name) return &writer;
  }
  return nullptr;
}

const Writer& WriterForPath(absl::string_view path) {
  const std::string name = absl::AsciiStrToLower(absl::StripSuffix(BaseName(path), ".gz"));
  const Writer* best = kWriters;
  size_t longest = 0;
  for (const Writer& writer : kWriters) {
    for (const absl::string_view pattern : absl::StrSplit(writer.file_names, ' ')) {
      if (pattern.size() <= longest || fnmatch(std::string(pattern).c_str(), name.c_str(), 0) != 0)
        continue;
      best = &writer;
      longest = pattern.size();
    }
  }
  return *best;
}

absl::Status ExportProfile(const Profile& profile, const Writer& writer, Sink& sink,
                           Diagnostics& diagnostics, const ExportOptions& options, bool gzip) {
  if (!gzip || writer.Has(Writer::kIsGzipped))
    return writer.write(profile, sink, diagnostics, options);
  GzipWriter packed(sink, options.threads);
  RETURN_IF_ERROR(writer.write(profile, packed, diagnostics, options));
  return packed.Finish();
}

}  // namespace profconv
