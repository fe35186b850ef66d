#include "profile/filter/pruner.h"

#include <optional>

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
  std::vector<std::optional<bool>> known(profile.strings.size());
  known[0] = false;
  const auto is_dropped = [&](const Line& line) {
    const StringId id = profile.functions[line.function].name;
    if (!known[id]) {
      const absl::string_view name = BareName(profile.strings[id]);
      known[id] = drop->MatchesAll(name) && (profile.keep_frames == 0 || !keep->MatchesAll(name));
    }
    return *known[id];
  };
  dropped_lines_.resize(profile.locations.size());
  for (LocationId id = 0; id < dropped_lines_.size(); ++id) {
    const absl::Span<const Line> all = profile.locations.lines(id);
    auto count = static_cast<uint32_t>(all.size());
    while (count > 0 && !is_dropped(all[count - 1])) --count;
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

void KeepLines(LocationId id, absl::Span<const Line> lines, LocationTable& locations) {
  if (lines.size() == locations.lines(id).size()) return;
  locations.SetLines(id, std::vector<Line>(lines.begin(), lines.end()));
}

void ApplyDropFrames(Profile& profile, Diagnostics& diagnostics) {
  if (profile.drop_frames == 0) return;
  const Pruner pruner(profile, diagnostics);
  std::vector<LocationId> stack;
  for (size_t sample = 0; sample < profile.samples.size(); ++sample) {
    const absl::Span<const LocationId> kept = pruner.stack(sample);
    if (kept.size() == profile.samples.stack(sample).size()) continue;
    stack.assign(kept.begin(), kept.end());
    profile.samples.SetStack(sample, stack);
  }
  for (LocationId id = 0; id < profile.locations.size(); ++id) {
    KeepLines(id, pruner.lines(id), profile.locations);
  }
}

}  // namespace profconv
