#include "converters/legacy/maps/process_id.h"

#include <set>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/path.h"
#include "converters/legacy/scanner.h"

namespace profconv::legacy {
namespace {

std::optional<int64_t> ToNumber(absl::string_view text) {
  Scanner scanner(text);
  int64_t number = 0;
  return scanner.Number(number) && scanner.AtEnd() ? std::optional(number) : std::nullopt;
}

// A JVM's counters, "hsperfdata_USER/PID", or a "jit-PID.dump".
std::optional<int64_t> FromMappedFile(absl::string_view path) {
  absl::string_view name = BaseName(WithoutDeleted(path));
  const bool has_id = absl::StrContains(path, "/hsperfdata_") ||
                      (absl::ConsumePrefix(&name, "jit-") && absl::ConsumeSuffix(&name, ".dump"));
  return has_id ? ToNumber(name) : std::nullopt;
}

// "PREFIX.PID.SEQUENCE.TRIGGER.heap", where the trigger is "f", or one of "imu" and a number.
std::optional<int64_t> FromJemallocName(absl::string_view path) {
  absl::ConsumeSuffix(&path, ".gz");
  const std::vector<absl::string_view> parts = absl::StrSplit(path, '.');
  if (parts.size() < 5 || parts.back() != "heap" || !ToNumber(parts.end()[-3])) return std::nullopt;
  const absl::string_view trigger = parts.end()[-2];
  const bool is_trigger =
      trigger == "f" || (trigger.find_first_of("imu") == 0 && ToNumber(trigger.substr(1)));
  return is_trigger ? ToNumber(parts.end()[-4]) : std::nullopt;
}

}  // namespace

std::optional<int64_t> FindProcessId(absl::Span<const MapRow> map, absl::string_view profile_path) {
  std::set<int64_t> ids;
  for (const MapRow& row : map) {
    if (const std::optional<int64_t> id = FromMappedFile(row.path)) ids.insert(*id);
  }
  // A JVM that watches others maps their counters too.
  return ids.size() == 1 ? *ids.begin() : FromJemallocName(profile_path);
}

}  // namespace profconv::legacy
