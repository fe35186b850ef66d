#include "base/format.h"

#include <unistd.h>

#include <algorithm>
#include <optional>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/io/byte_reader.h"
#include "base/status.h"

namespace profconv {
namespace {

struct Description {
  absl::string_view what;
  absl::string_view remedy;
};

Description Describe(Format format) {
  switch (format) {
    case Format::kPerf:
      return {"a perf recording", "convert it with perf_to_profile"};
    case Format::kLegacy:
      return {"a legacy pprof profile", "convert it with legacy2pb"};
    case Format::kHpctoolkit:
      return {"an HPCToolkit database", "convert it with hpctoolkit2pb"};
    case Format::kStacks:
      return {"folded stacks or perf script text", "convert it with stacks2pb"};
    case Format::kProfile:
      return {"a profile.proto", "it needs no converting: give it to pbsymbolize, pbtop or pprof"};
    case Format::kElf:
      return {"a program or library", "give the profile as the input, and this file as --binary"};
    case Format::kUnknown:
      break;
  }
  return {};
}

// The words 0, 3, 0, of either size and byte order. Java's have 1 as the third.
bool IsBinaryCpuProfile(absl::string_view start) {
  for (const ByteOrder order : {ByteOrder::kLittle, ByteOrder::kBig}) {
    ByteReader narrow(start, order);
    ByteReader wide(start, order);
    if (narrow.U32() == 0 && narrow.U32() == 3 && narrow.U32() <= 1 && narrow.ok()) return true;
    if (wide.U64() == 0 && wide.U64() == 3 && wide.U64() <= 1 && wide.ok()) return true;
  }
  return false;
}

bool IsControl(char byte) {
  return static_cast<uint8_t>(byte) < 0x20 && !absl::ascii_isspace(byte);
}

// Fields that profile.proto has, each of its wire type, up to where `start` is cut.
bool IsProfile(absl::string_view start) {
  if (std::none_of(start.begin(), start.end(), IsControl)) return false;
  constexpr uint32_t kNumberFields = 1 << 7 | 1 << 8 | 1 << 9 | 1 << 10 | 7 << 12 | 1 << 15;
  constexpr uint32_t kMessageFields = 0x7e | 1 << 11 | 1 << 13;
  ByteReader reader(start);
  int fields = 0;
  while (!reader.empty()) {
    const uint8_t key = reader.U8();
    const uint32_t field = uint32_t{1} << (key >> 3);
    const uint64_t value = reader.Uleb128();
    if ((key & 7) == 2 && (field & kMessageFields) != 0) {
      reader.Skip(value);
    } else if ((key & 7) != 0 || (field & kNumberFields) == 0) {
      return false;
    }
    fields += reader.ok() ? 1 : 0;
  }
  return fields >= 2;
}

bool IsLegacyHeader(absl::string_view line) {
  for (const char* prefix : {"heap profile:", "heap_v2/", "--- symbol", "--- contention",
                             "--- mutex", "--- threadz", "--- Thread ", "--- heapz", "--- heap"}) {
    if (absl::StartsWith(line, prefix)) return true;
  }
  return absl::StrContains(line, " profile: total ");
}

// "a;b 12", or a sample's first line from perf script, with its time: "comm 12 34.567890: ...".
bool IsStackLine(absl::string_view line) {
  const size_t last = line.find_last_not_of("0123456789");
  if (last == absl::string_view::npos) return false;
  if (last + 1 < line.size() && line[last] == ' ' && absl::StrContains(line, ';')) return true;
  for (absl::string_view word : absl::StrSplit(line, ' ')) {
    if (absl::ConsumeSuffix(&word, ":") && absl::StrContains(word, '.') &&
        word.find_first_not_of("0123456789.") == absl::string_view::npos) {
      return true;
    }
  }
  return false;
}

Format GuessTextFormat(absl::string_view start) {
  absl::ConsumePrefix(&start, "\xef\xbb\xbf");
  if (absl::StrContains(start, "HPCToolkitExperiment")) return Format::kHpctoolkit;
  for (absl::string_view line : absl::StrSplit(start, '\n')) {
    line = absl::StripAsciiWhitespace(line);
    if (std::any_of(line.begin(), line.end(), IsControl)) break;
    if (IsLegacyHeader(line)) return Format::kLegacy;
    if (IsStackLine(line)) return Format::kStacks;
  }
  return Format::kUnknown;
}

// What the user must unpack first: a compression other than gzip, or an archive.
std::optional<Description> DescribePacking(absl::string_view start) {
  constexpr size_t kTarMagicOffset = 257;
  const auto starts = [&](const char* magic) { return absl::StartsWith(start, magic); };
  if (starts("\x28\xb5\x2f\xfd")) return {{"compressed with zstd", "pipe it through zstdcat"}};
  if (starts("\3757zXZ")) return {{"compressed with xz", "pipe it through xzcat"}};
  if (starts("BZh")) return {{"compressed with bzip2", "pipe it through bzcat"}};
  if (starts("PK\3\4")) return {{"a zip archive", "unpack it with unzip"}};
  if (absl::StartsWith(absl::ClippedSubstr(start, kTarMagicOffset), "ustar")) {
    return {{"a tar archive", "unpack it with tar"}};
  }
  return std::nullopt;
}

Format GuessDirectoryFormat(const std::string& path) {
  const auto has = [&](const char* member) { return access((path + member).c_str(), F_OK) == 0; };
  if (has("/meta.db") || has("/experiment.xml")) return Format::kHpctoolkit;
  return has("/data") && has("/data.0") ? Format::kPerf : Format::kUnknown;
}

}  // namespace

Format GuessFormat(absl::string_view start) {
  start = start.substr(0, kFormatPrefixSize);
  const auto starts = [&](const char* magic) { return absl::StartsWith(start, magic); };
  if (starts("PERFILE2") || starts("2ELIFREP")) return Format::kPerf;
  if (starts("HPCTOOLKIT") || starts("HPCPROF-") || starts("HPCRUN-")) return Format::kHpctoolkit;
  if (starts("\177ELF")) return Format::kElf;
  if (IsBinaryCpuProfile(start)) return Format::kLegacy;
  return IsProfile(start) ? Format::kProfile : GuessTextFormat(start);
}

absl::Status WrongFormatError(Input& input, Format wanted, absl::string_view finding) {
  const absl::string_view what = Describe(wanted).what;
  Format found = Format::kUnknown;
  if (input.is_directory()) {
    found = GuessDirectoryFormat(input.path());
    if (found == Format::kUnknown) return BadInput(input.name(), "is a directory, not ", what);
  } else {
    ASSIGN_OR_RETURN(const absl::string_view start, input.Peek(kFormatPrefixSize));
    if (start.empty()) return BadInput(input.name(), "is empty; expected ", what);
    if (const std::optional<Description> packing = DescribePacking(start)) {
      return BadInput(input.name(), "is ", packing->what, "; ", packing->remedy);
    }
    found = GuessFormat(start);
  }
  if (found == Format::kUnknown || found == wanted) {
    return BadInput(input.name(), "does not start as ", what, " does", finding.empty() ? "" : ": ",
                    finding, "; is it the right file?");
  }
  return BadInput(input.name(), "is ", Describe(found).what, ", not ", what, "; ",
                  Describe(found).remedy);
}

}  // namespace profconv
