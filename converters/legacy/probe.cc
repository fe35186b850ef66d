#include "converters/legacy/probe.h"

#include <algorithm>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "absl/strings/string_view.h"
#include "converters/legacy/headers.h"

namespace profconv {
namespace {

// Text may have the escapes that colour a terminal.
bool IsBinary(char byte) {
  return static_cast<uint8_t>(byte) < ' ' && !absl::ascii_isspace(byte) && byte != '\x1b';
}

}  // namespace

Confidence ProbeLegacy(const Preview& input) {
  Confidence confidence = Confidence::kCertain;
  for (absl::string_view rest = input.head.substr(0, kMaxLegacyPreamble); !rest.empty();) {
    if (legacy::CpuHeader::Parse(rest)) return confidence;
    const absl::string_view line = rest.substr(0, rest.find('\n'));
    const absl::string_view text = absl::StripAsciiWhitespace(line);
    if (legacy::KindOfHeader(text)) return confidence;
    if (std::any_of(text.begin(), text.end(), IsBinary)) break;
    if (!text.empty()) confidence = Confidence::kLikely;
    rest = absl::ClippedSubstr(rest, line.size() + 1);
  }
  return Confidence::kNo;
}

}  // namespace profconv
