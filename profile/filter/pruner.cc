#include "profile/filter/pruner.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "profile/filter/pattern.h"

namespace profconv {

absl::string_view BareName(absl::string_view name) {
  absl::ConsumePrefix(&name, ".");
  for (size_t at = name.find('('); at != absl::string_view::npos; at = name.find('(', at + 1)) {
    const bool is_part_of_name = absl::StartsWith(name.substr(at), "(anonymous namespace)") ||
                                 absl::EndsWith(name.substr(0, at + 2), "operator()");
    if (!is_part_of_name) return name.substr(0, at);
  }
  return name;
}

Pruner::Pruner(const Profile& profile, Diagnostics& diagnostics) : profile_(profile) {
  if (profile.drop_frames == 0) return;
  const absl::StatusOr<Pattern> drop = Pattern::Compile(profile.strings[profile.drop_frames]);
  const absl::StatusOr<Pattern> keep = Pattern::Compile(profile.strings[profile.keep_frames]);
  if (!drop.ok() || !keep.ok()) {
    diagnostics.Warning(absl::StrCat("no frames are dropped: the profile's ",
                                     drop.ok() ? "keep_frames" : "drop_frames", " should be ",
                                     (drop.ok() ? keep : drop).status().message()));
    return;
  }
  std::vector<bool> is_dropped;
  is_dropped.reserve(profile.functions.size());
  for (const Function& function : profile.functions) {
    const absl::string_view name = BareName(profile.strings[function.name]);
    is_dropped.push_back(function.name != 0 && drop->MatchesAll(name) &&
                         (profile.keep_frames == 0 || !keep->MatchesAll(name)));
  }
  dropped_lines_.resize(profile.locations.size());
  for (LocationId id = 0; id < dropped_lines_.size(); ++id) {
    const absl::Span<const Line> all = profile.locations.lines(id);
    auto count = static_cast<uint32_t>(all.size());
    while (count > 0 && !is_dropped[all[count - 1].function]) --count;
    dropped_lines_[id] = count;
  }
}

absl::Span<const LocationId> Pruner::stack(size_t sample) const {
  const absl::Span<const LocationId> all = profile_.samples.stack(sample);
  if (dropped_lines_.empty()) return all;
  size_t end = all.size();
  while (end > 0 && dropped_lines_[all[end - 1]] != 0) --end;
  while (end > 0 && dropped_lines_[all[end - 1]] == 0) --end;
  if (end == 0) return all;
  const LocationId last = all[end - 1];
  const bool keeps_a_line = dropped_lines_[last] < profile_.locations.lines(last).size();
  return all.subspan(keeps_a_line ? end - 1 : end);
}

absl::Span<const Line> Pruner::lines(LocationId location) const {
  const absl::Span<const Line> all = profile_.locations.lines(location);
  if (dropped_lines_.empty() || dropped_lines_[location] == all.size()) return all;
  return all.subspan(dropped_lines_[location]);
}

}  // namespace profconv
