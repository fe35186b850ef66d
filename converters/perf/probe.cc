#include "converters/perf/probe.h"

#include "absl/strings/match.h"
#include "converters/perf/format/recording.h"

namespace profconv {
namespace {

// Also true of the format before 2010, for ConvertPerf to refuse by name.
bool HasMagic(absl::string_view head) {
  return perf::ByteOrderOfMagic(head).has_value() || absl::StartsWith(head, perf::kOldMagic);
}

}  // namespace

Confidence ProbePerf(const Preview& input) {
  if (input.folder.empty()) return HasMagic(input.head) ? Confidence::kCertain : Confidence::kNo;
  absl::StatusOr<Input> first = perf::OpenMember(input.folder + "/data");
  const bool is_perfs = first.ok() && HasMagic(first->Peek(perf::kOldMagic.size()).value_or(""));
  return is_perfs ? Confidence::kCertain : Confidence::kNo;
}

}  // namespace profconv
