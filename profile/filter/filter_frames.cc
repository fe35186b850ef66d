#include "profile/filter/filter_frames.h"

#include <algorithm>
#include <optional>

#include "base/status.h"
#include "profile/filter/nearest_names.h"
#include "profile/filter/pruner.h"

namespace profconv {
namespace {

// One step's expression, tried on the parts of a profile.
class FrameMatcher {
 public:
  FrameMatcher(const FilterStep<Pattern>& step, const Profile& profile)
      : step_(step), profile_(profile), known_(profile.strings.size()), known_bare_(known_) {}

  bool MatchesBinary(LocationId location) {
    const MappingId mapping = profile_.locations[location].mapping;
    return mapping != kNoMapping && Matches(profile_.mappings[mapping].file);
  }

  // With or without its parameters.
  bool MatchesName(const Line& line) {
    if (Matches(NameOf(line))) return true;
    std::optional<bool>& known = known_bare_[NameOf(line)];
    if (!known) known = step_.test.MatchesPart(BareName(profile_.strings[NameOf(line)]));
    has_matched_ |= *known;
    return *known;
  }

  bool MatchesLine(const Line& line) {
    return Matches(NameOf(line)) || Matches(profile_.functions[line.function].file);
  }

  void Report(Diagnostics& diagnostics) const {
    if (has_matched_) return;
    step_.ReportNoMatch("frame" + SuggestFunctions(step_.expression, profile_), diagnostics);
  }

 private:
  StringId NameOf(const Line& line) const {
    const Function& function = profile_.functions[line.function];
    return function.name != 0 ? function.name : function.system_name;
  }

  bool Matches(StringId text) {
    std::optional<bool>& known = known_[text];
    if (!known) known = step_.test.MatchesPart(profile_.strings[text]);
    has_matched_ |= *known;
    return *known;
  }

  const FilterStep<Pattern>& step_;
  const Profile& profile_;
  std::vector<std::optional<bool>> known_;
  std::vector<std::optional<bool>> known_bare_;
  bool has_matched_ = false;
};

// The locations for which `test(matcher, location)` holds. It may change their lines.
template <typename Test>
std::vector<bool> FindLocations(const FilterStep<Pattern>& step, const Profile& profile,
                                Diagnostics& diagnostics, const Test& test) {
  FrameMatcher matcher(step, profile);
  std::vector<bool> found(profile.locations.size());
  for (LocationId id = 0; id < found.size(); ++id) found[id] = test(matcher, id);
  matcher.Report(diagnostics);
  return found;
}

bool HasMatch(FrameMatcher& matcher, LocationId id, const LocationTable& locations) {
  const absl::Span<const Line> lines = locations.lines(id);
  return matcher.MatchesBinary(id) ||
         std::any_of(lines.begin(), lines.end(),
                     [&](const Line& line) { return matcher.MatchesLine(line); });
}

// Gives true if nothing is left of the location.
bool Hide(FrameMatcher& matcher, bool keeps_matches, LocationId id, LocationTable& locations) {
  const bool matches_all = matcher.MatchesBinary(id);
  if (matches_all || locations.lines(id).empty()) return matches_all != keeps_matches;
  std::vector<Line> kept;
  for (const Line& line : locations.lines(id)) {
    if (matcher.MatchesLine(line) == keeps_matches) kept.push_back(line);
  }
  KeepLines(id, kept, locations);
  return kept.empty();
}

// Gives true if the location matches, and then drops its frames outside the outermost match.
bool CutOuterFrames(FrameMatcher& matcher, LocationId id, LocationTable& locations) {
  if (matcher.MatchesBinary(id)) return true;
  absl::Span<const Line> lines = locations.lines(id);
  while (!lines.empty() && !matcher.MatchesLine(lines.back())) lines.remove_suffix(1);
  if (!lines.empty()) KeepLines(id, lines, locations);
  return !lines.empty();
}

// Gives true if the location matches, and then drops its frames inside the innermost match.
bool CutInnerFrames(FrameMatcher& matcher, LocationId id, LocationTable& locations) {
  absl::Span<const Line> lines = locations.lines(id);
  while (!lines.empty() && !matcher.MatchesName(lines.front())) lines.remove_prefix(1);
  if (!lines.empty()) KeepLines(id, lines, locations);
  return !lines.empty();
}

auto IsIn(const std::vector<bool>& set) {
  return [&set](LocationId id) { return set[id]; };
}

}  // namespace

absl::StatusOr<FrameSteps> FrameSteps::Compile(const FilterOptions& options) {
  FrameSteps steps;
  RETURN_IF_ERROR(CompileSteps("focus", options.focus, true, steps.select));
  RETURN_IF_ERROR(CompileSteps("ignore", options.ignore, false, steps.select));
  RETURN_IF_ERROR(CompileSteps("hide", options.hide, false, steps.hide));
  RETURN_IF_ERROR(CompileSteps("show", options.show, true, steps.hide));
  RETURN_IF_ERROR(CompileSteps("show_from", options.show_from, true, steps.show_from));
  RETURN_IF_ERROR(CompileSteps("prune_from", options.prune_from, false, steps.prune_from));
  return steps;
}

FrameFilter::FrameFilter(const FrameSteps& steps, Profile& profile, Diagnostics& diagnostics)
    : drops_empty_stacks_(!steps.select.empty() || !steps.hide.empty()),
      hidden_(profile.locations.size()) {
  const auto find = [&](const FilterStep<Pattern>& step, const auto& test) {
    return FindLocations(step, profile, diagnostics, [&](FrameMatcher& matcher, LocationId id) {
      return test(matcher, id, profile.locations);
    });
  };
  for (const auto& step : steps.select) {
    (step.keeps_matches ? focused_ : ignored_).push_back(find(step, HasMatch));
  }
  for (const auto& step : steps.hide) {
    hidden_ = find(step, [&](FrameMatcher& matcher, LocationId id, LocationTable& locations) {
      return Hide(matcher, step.keeps_matches, id, locations) || hidden_[id];
    });
  }
  for (const auto& step : steps.show_from) roots_.push_back(find(step, CutOuterFrames));
  for (const auto& step : steps.prune_from) leaves_.push_back(find(step, CutInnerFrames));
}

bool FrameFilter::Apply(std::vector<LocationId>& stack) const {
  const auto passes_through = [&](const LocationSet& set) {
    return std::any_of(stack.begin(), stack.end(), IsIn(set));
  };
  if (!std::all_of(focused_.begin(), focused_.end(), passes_through)) return false;
  if (std::any_of(ignored_.begin(), ignored_.end(), passes_through)) return false;
  stack.erase(std::remove_if(stack.begin(), stack.end(), IsIn(hidden_)), stack.end());
  if (stack.empty() && drops_empty_stacks_) return false;
  for (const LocationSet& roots : roots_) {
    stack.erase(std::find_if(stack.rbegin(), stack.rend(), IsIn(roots)).base(), stack.end());
    if (stack.empty()) return false;
  }
  for (const LocationSet& leaves : leaves_) {
    const auto leaf = std::find_if(stack.begin(), stack.end(), IsIn(leaves));
    if (leaf != stack.end()) stack.erase(stack.begin(), leaf);
  }
  return true;
}

}  // namespace profconv
