#include "converters/legacy/readers/java.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/path.h"
#include "base/text.h"
#include "converters/legacy/names/drop_frames.h"
#include "converters/legacy/readers/attributes.h"
#include "converters/legacy/scanner.h"

namespace profconv::legacy {
namespace {

constexpr int64_t kHeapRate = 512 << 10;  // The file does not say.

// "METHOD (FILE:LINE)", "FUNCTION (LIBRARY)", or a state of the JVM such as "GC".
Line ParseFrame(absl::string_view text, Draft& draft) {
  const size_t open = text.rfind(" (");
  if (open == absl::string_view::npos || text.back() != ')') {
    const absl::string_view name = absl::StrContains(text, "generated stub/JIT") ? "STUB" : text;
    return draft.MakeLine(name, name);
  }
  const absl::string_view name = absl::StripAsciiWhitespace(text.substr(0, open));
  const absl::string_view place = text.substr(open + 2, text.size() - open - 3);
  const size_t colon = place.rfind(':');
  int64_t line = 0;
  if (colon == absl::string_view::npos || !absl::SimpleAtoi(place.substr(colon + 1), &line)) {
    return draft.MakeLine(name, name, BaseName(place));
  }
  return draft.MakeLine(name, name, place.substr(0, colon), std::max<int64_t>(line, 0));
}

}  // namespace

void ReadJavaRows(Conversion& conversion, JavaFigures convert) {
  std::vector<uint64_t> keys;
  std::vector<Label> labels;
  for (absl::string_view line; conversion.source.Next(line);) {
    if (absl::StartsWith(line, "0x")) {
      conversion.source.Unread();
      break;
    }
    Scanner scanner(line);
    int64_t value = 0;
    int64_t count = 0;
    if (scanner.Number(value) && scanner.Number(count) && scanner.Stack(keys)) {
      labels.clear();
      const Values values = convert(value, count, labels);
      conversion.draft.AddSample(conversion.draft.Locate(keys, Addresses::kKeys), values, labels);
    } else if (line[0] != '#') {
      conversion.source.Reject("VALUE COUNT @ KEYS");
    }
  }
  ReadJavaNames(conversion);
}

void ReadJavaNames(Conversion& conversion) {
  LocationTable& locations = conversion.profile.locations;
  absl::flat_hash_map<uint64_t, LocationId> unnamed;
  for (LocationId id = 0; id < locations.size(); ++id) {
    unnamed[std::exchange(locations[id].address, {}).value()] = id;
  }
  for (absl::string_view line; conversion.source.Next(line);) {
    Scanner scanner(line);
    uint64_t key = 0;
    if (!scanner.Address(key) || scanner.AtEnd()) {
      if (line[0] != '#') conversion.source.Reject("KEY NAME (FILE:LINE)");
    } else if (const auto entry = unnamed.extract(key)) {
      locations.SetLines(entry.mapped(), {ParseFrame(scanner.Rest(), conversion.draft)});
    }
  }
  if (!unnamed.empty()) {
    conversion.source.Warning(
        absl::StrCat("its table of names lacks ", Count(unnamed.size(), "frame")));
  }
}

absl::Status ReadJavaHeap(Conversion& conversion) {
  const Attributes attributes = Attributes::Read(conversion);
  Profile& profile = conversion.profile;
  profile.AddSampleType("inuse_objects", "count");
  profile.AddSampleType("inuse_space",
                        attributes.resolution.empty() ? "bytes" : attributes.resolution);
  SetDropFrames(profile, Sampler::kAllocator);
  const HeapColumns columns(profile, kHeapRate, /*has_allocations=*/false);
  ReadJavaRows(conversion, [&](int64_t bytes, int64_t count, std::vector<Label>& labels) {
    return columns.Convert({{count, bytes}, {}}, labels);
  });
  return absl::OkStatus();
}

}  // namespace profconv::legacy
