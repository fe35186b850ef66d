#include "converters/legacy/readers/attributes.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/text.h"
#include "converters/legacy/scanner.h"
#include "converters/legacy/values.h"
#include "profile/units.h"

namespace profconv::legacy {
namespace {

void Set(Conversion& conversion, absl::string_view key, absl::string_view value,
         Attributes& attributes) {
  const auto number = [&](int64_t otherwise) {
    Scanner scanner(value);
    if (int64_t given = 0; scanner.Number(given) && scanner.AtEnd()) return given;
    conversion.source.Reject("a whole number");
    return otherwise;
  };
  if (key == "format") {
    attributes.is_java = value == "java";
  } else if (key == "resolution") {
    attributes.resolution = std::string(value);
  } else if (key == "cycles/second") {
    attributes.cycles_per_second = number(0);
  } else if (key == "sampling period") {
    attributes.sampling_period = number(1);
  } else if (key == "ms since reset") {
    conversion.profile.duration_nanos = SaturatingMultiply(number(0), 1'000'000);
  } else if (key == "discarded samples") {
    if (const int64_t lost = number(0); lost > 0) {
      conversion.source.Warning(absl::StrCat("the profiler discarded ", Count(lost, "sample")));
    }
  }
}

}  // namespace

Attributes Attributes::Read(Conversion& conversion) {
  Attributes attributes;
  for (absl::string_view line; conversion.source.Next(line);) {
    if (line[0] == '#' || line[0] == '%') continue;
    // There are two in a raw dump, whose marker line reads like a header.
    const std::optional<TextKind> kind = KindOfHeader(line);
    if (kind == TextKind::kContention || kind == TextKind::kJavaHeap) {
      attributes.is_mutex = absl::StrContains(line, "mutex");
      continue;
    }
    const size_t equals = line.find('=');
    if (equals == absl::string_view::npos || !absl::ascii_isalpha(line[0])) {
      conversion.source.Unread();
      break;
    }
    Set(conversion, absl::StripAsciiWhitespace(line.substr(0, equals)),
        absl::StripAsciiWhitespace(line.substr(equals + 1)), attributes);
  }
  return attributes;
}

}  // namespace profconv::legacy
