#include "converters/legacy/legacy.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "base/text.h"
#include "converters/legacy/names/drop_frames.h"
#include "converters/legacy/names/raw_symbols.h"
#include "converters/legacy/probe.h"
#include "converters/legacy/readers/formats.h"
#include "converters/legacy/scanner.h"
#include "converters/reader.h"
#include "profile/mapping_traits.h"
#include "profile/merge.h"

namespace profconv {
namespace legacy {
namespace {

constexpr size_t kMaxNoteSize = 400;

absl::Status CheckFormat(Input& input) {
  ASSIGN_OR_RETURN(const Preview preview, PreviewOf(input, kMaxLegacyPreamble));
  if (ProbeLegacy(preview) != Confidence::kNo) return absl::OkStatus();
  return NotThisFormat(input, "a legacy pprof profile",
                       preview.is_whole ? ""
                                        : absl::StrCat("its first ", kMaxLegacyPreamble >> 10,
                                                       " KiB have no header"));
}

// One of the two, unless the input has ended.
struct Header {
  std::optional<TextKind> text;
  std::optional<CpuHeader> cpu;
};

// Steps over what precedes the next header, and passes on what a profiler says in "%warn" lines.
Header FindHeader(Source& source) {
  Header header;
  std::string said;
  for (absl::string_view line; !header.text;) {
    header.cpu = CpuHeader::Parse(source.Peek(CpuHeader::kMaxSize));
    if (header.cpu || !source.NextLine(line)) break;
    header.text = KindOfHeader(line);
    Scanner scanner(line);
    if (scanner.Take("%warn") && !scanner.AtEnd() && said.size() < kMaxNoteSize) {
      absl::StrAppend(&said, " ", scanner.Rest().substr(0, kMaxNoteSize));
    }
  }
  if (header.text) source.Unread();
  if (!said.empty()) source.Note("the profiler says:" + Printable(ToValidUtf8(said)));
  return header;
}

absl::Status ReadBody(Conversion& conversion, const Header& header) {
  if (header.cpu) return ReadCpu(conversion, *header.cpu);
  switch (header.text.value_or(TextKind::kSymbols)) {
    case TextKind::kHeap:
      return ReadHeap(conversion);
    case TextKind::kJemalloc:
      return ReadJemalloc(conversion);
    case TextKind::kCounts:
      return ReadCounts(conversion);
    case TextKind::kContention:
      return ReadContention(conversion);
    case TextKind::kThreadz:
      return ReadThreadz(conversion);
    case TextKind::kJavaHeap:
      return ReadJavaHeap(conversion);
    case TextKind::kSymbols:
      break;
  }
  return conversion.source.Error(
      "no profile follows the symbols; jeprof --raw dumps only a server's profile, so convert the "
      "file that it was given");
}

// pprof looks for a binary unless a mapping says that it has names. So where the file has no map,
// its named locations get one that spans everything.
void MapNamedLocations(Profile& profile, absl::string_view program) {
  if (!profile.mappings.empty() || profile.functions.empty()) return;
  profile.mappings.push_back({{}, RuntimeAddress(UINT64_MAX), {}, profile.strings.Intern(program)});
  for (LocationId id = 0; id < profile.locations.size(); ++id) {
    if (!profile.locations.lines(id).empty()) profile.locations[id].mapping = 0;
  }
}

// Says what the file's own names give. A mapping that still lacks some is left to a symbolizer.
void DescribeNamedMappings(Profile& profile) {
  if (profile.functions.empty()) return;
  const std::vector<Mapping> plain = profile.mappings;
  DescribeMappings(profile);
  for (LocationId id = 0; id < profile.locations.size(); ++id) {
    const MappingId mapping = profile.locations[id].mapping;
    if (mapping != kNoMapping && profile.locations.lines(id).empty()) {
      profile.mappings[mapping] = plain[mapping];
    }
  }
}

absl::Status Convert(Conversion& conversion) {
  Header header = FindHeader(conversion.source);
  RawSymbols symbols;
  conversion.is_raw_dump = header.text == TextKind::kSymbols;
  if (conversion.is_raw_dump) {
    symbols = RawSymbols::Read(conversion.source);
    header = FindHeader(conversion.source);  // The marker line does not tell what follows it.
  }
  RETURN_IF_ERROR(ReadBody(conversion, header));
  if (conversion.is_raw_dump) {
    symbols.Apply(conversion, header.cpu || header.text == TextKind::kThreadz);
  }
  KeepRuntimeCallers(conversion.profile);
  MapNamedLocations(conversion.profile, symbols.binary());
  DescribeNamedMappings(conversion.profile);
  return absl::OkStatus();
}

absl::StatusOr<Profile> ConvertNext(Source& source, const Input& input,
                                    const LegacyOptions& options) {
  Conversion conversion(source, input.path(), options);
  RETURN_IF_ERROR(Convert(conversion));
  return std::move(conversion.profile);
}

// Adds the profiles that follow `first`, as cat joins them.
absl::StatusOr<Profile> SumJoined(Profile first, Source& source, const Input& input,
                                  Diagnostics& diagnostics, const LegacyOptions& options) {
  Merger merger;
  RETURN_IF_ERROR(merger.Add(std::move(first), absl::StrCat(input.name(), ", profile 1")));
  uint64_t count = 1;
  do {
    ASSIGN_OR_RETURN(Profile next, ConvertNext(source, input, options));
    RETURN_IF_ERROR(merger.Add(std::move(next), absl::StrCat(input.name(), ", profile ", ++count)));
  } while (source.StartNextProfile());
  source.Note(absl::StrCat("holds ", count, " profiles, which were summed"));
  return std::move(merger).Finish(diagnostics);
}

}  // namespace
}  // namespace legacy

absl::StatusOr<Profile> ConvertLegacy(Input& input, Diagnostics& diagnostics,
                                      const LegacyOptions& options) {
  RETURN_IF_ERROR(legacy::CheckFormat(input));
  legacy::Source source(input, diagnostics);
  ASSIGN_OR_RETURN(Profile profile, legacy::ConvertNext(source, input, options));
  if (source.StartNextProfile()) {
    ASSIGN_OR_RETURN(profile,
                     legacy::SumJoined(std::move(profile), source, input, diagnostics, options));
  }
  RETURN_IF_ERROR(source.Finish());
  profile.origin.written_nanos = input.modified_nanos();
  return profile;
}

}  // namespace profconv
