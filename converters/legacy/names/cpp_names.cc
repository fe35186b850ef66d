#include "converters/legacy/names/cpp_names.h"

#include <vector>

#include "absl/strings/match.h"
#include "symbolize/demangle/printed_names.h"

namespace profconv::legacy {
namespace {

bool IsName(absl::string_view name) {
  return !name.empty() && !absl::StartsWith(name, "0x") && name != "??" && name != "(unknown)";
}

}  // namespace

void NameLocation(Conversion& conversion, LocationId id,
                  absl::Span<const absl::string_view> names) {
  LocationTable& locations = conversion.profile.locations;
  if (!locations.lines(id).empty()) return;
  std::vector<Line> lines;
  for (const absl::string_view name : names) {
    if (!IsName(name)) continue;
    lines.push_back(
        conversion.draft.MakeLine(ShortenCppName(name, conversion.options.demangle), name));
  }
  locations.SetLines(id, lines);
}

}  // namespace profconv::legacy
