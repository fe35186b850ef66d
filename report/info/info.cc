#include "report/info/info.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/time.h"
#include "base/text.h"
#include "profile/builder.h"

namespace profconv {
namespace {

std::string Shown(const Profile& profile, StringId text) {
  constexpr size_t kLongest = 500;
  return Printable(profile.strings[text].substr(0, kLongest));
}

void AppendSpan(const Profile& profile, std::string& out) {
  if (profile.time_nanos != 0) {
    absl::StrAppend(&out, "start     ",
                    absl::FormatTime("%Y-%m-%d %H:%M:%S UTC",
                                     absl::FromUnixNanos(profile.time_nanos), absl::UTCTimeZone()),
                    "\n");
  }
  absl::StrAppend(&out, "duration  ",
                  profile.duration_nanos == 0
                      ? "unknown"
                      : absl::FormatDuration(absl::Nanoseconds(profile.duration_nanos)),
                  "\n");
  absl::StrAppend(&out, "size      ", Count(profile.samples.size(), "distinct sample"), ", ",
                  Count(profile.functions.size(), "function"), "\n");
  if (!profile.timeline.empty())
    absl::StrAppend(&out, "times     ", Count(profile.timeline.events().size(), "event"), "\n");
}

void AppendTypes(const Profile& profile, std::string& out) {
  std::vector<int64_t> totals(profile.sample_types.size());
  for (size_t sample = 0; sample < profile.samples.size(); ++sample) {
    profile.samples.ForEachValue(sample, [&](size_t type, int64_t value) {
      totals[type] = SaturatingAdd(totals[type], value);
    });
  }
  if (totals.empty()) return;
  out += "\nsample types\n";
  const size_t opened = profile.DefaultSampleType();
  for (size_t type = 0; type < totals.size(); ++type) {
    const ValueType& own = profile.sample_types[type];
    absl::StrAppendFormat(&out, "  %-24s %16d %s%s\n", Shown(profile, own.type), totals[type],
                          Shown(profile, own.unit), type == opened ? " (the default)" : "");
  }
}

void AppendLabels(const Profile& profile, std::string& out) {
  std::map<StringId, absl::flat_hash_set<std::pair<StringId, int64_t>>> values;
  std::vector<bool> is_seen(profile.samples.label_set_count());
  for (size_t sample = 0; sample < profile.samples.size(); ++sample) {
    if (is_seen[profile.samples.label_set_of(sample)]) continue;
    is_seen[profile.samples.label_set_of(sample)] = true;
    for (const Label& label : profile.samples.labels(sample))
      values[label.key].insert({label.str, label.num});
  }
  if (!values.empty()) out += "\nlabels\n";
  for (const auto& [key, distinct] : values) {
    absl::StrAppendFormat(&out, "  %-24s %s\n", Shown(profile, key),
                          Count(distinct.size(), "value"));
  }
}

// Frames weigh what their samples do, in the default type.
void AppendBinaries(const Profile& profile, std::string& out) {
  if (profile.mappings.empty() || profile.sample_types.empty()) return;
  struct Binary {
    StringId file = 0;
    double own = 0;
    double frames = 0;
    double named = 0;
  };
  std::vector<Binary> binaries;
  std::vector<size_t> binary_of;  // By mapping.
  absl::flat_hash_map<StringId, size_t> by_file;
  for (const Mapping& mapping : profile.mappings) {
    const auto [entry, is_new] = by_file.try_emplace(mapping.file, binaries.size());
    if (is_new) binaries.push_back({mapping.file});
    binary_of.push_back(entry->second);
  }
  const size_t type = profile.DefaultSampleType();
  double total = 0;
  for (size_t sample = 0; sample < profile.samples.size(); ++sample) {
    const double weight = std::fabs(static_cast<double>(profile.samples.value(sample, type)));
    total += weight;
    for (const LocationId& id : profile.samples.stack(sample)) {
      if (profile.locations[id].mapping == kNoMapping) continue;
      Binary& binary = binaries[binary_of[profile.locations[id].mapping]];
      binary.own += &id == profile.samples.stack(sample).data() ? weight : 0;
      binary.frames += weight;
      binary.named += profile.locations.lines(id).empty() ? 0 : weight;
    }
  }
  std::stable_sort(binaries.begin(), binaries.end(),
                   [](const Binary& a, const Binary& b) { return a.own > b.own; });
  out += "\nbinaries\n     own   named\n";
  for (const Binary& binary : binaries) {
    if (binary.frames == 0) continue;
    absl::StrAppendFormat(&out, "  %6s  %6s  %s\n", Percent(binary.own, total),
                          Percent(binary.named, binary.frames),
                          binary.file == 0 ? "(unknown)" : Shown(profile, binary.file));
  }
}

}  // namespace

std::string DescribeProfile(const Profile& profile) {
  std::string text;
  AppendSpan(profile, text);
  AppendTypes(profile, text);
  AppendLabels(profile, text);
  AppendBinaries(profile, text);
  return text;
}

}  // namespace profconv
