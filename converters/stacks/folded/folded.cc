#include "converters/stacks/folded/folded.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "base/io/line_reader.h"
#include "base/status.h"
#include "converters/reader.h"
#include "converters/stacks/folded/folded_syntax.h"
#include "converters/stacks/perf_script/script_syntax.h"
#include "converters/stacks/skipped_lines.h"
#include "profile/builder.h"
#include "profile/sample_types.h"

namespace profconv::stacks {
namespace {

// Each name is one function and one location.
class FoldedProfile {
 public:
  explicit FoldedProfile(Profile& profile) : profile_(profile), builder_(profile) {
    profile.AddSampleType("samples", "count");
  }

  void Add(const FoldedLine& line) {
    SetStack(line.stack);
    AddCount(line.count, line.fraction, kNoLabels);
  }

  void AddDifference(const FoldedLine& before, const FoldedLine& after) {
    if (base_labels_ == kNoLabels) base_labels_ = builder_.AddLabelSet({BaseLabel(profile_)});
    SetStack(before.stack);
    AddCount(after.count, after.fraction, kNoLabels);
    AddCount(-std::max(before.count, -INT64_MAX), -before.fraction, base_labels_);
  }

  // Rounds each stack's sum, so that many small counts add up. Gives how many were not whole.
  uint64_t RoundSums() {
    constexpr double kNoise = 1e-6;
    uint64_t rounded = 0;
    for (const auto& [sample, fraction] : fractions_) {
      int64_t& value = profile_.samples.mutable_values(sample)[0];
      value = SaturatingAdd(value, std::llround(fraction));
      rounded += std::fabs(fraction - std::round(fraction)) > kNoise ? 1 : 0;
    }
    return rounded;
  }

 private:
  static constexpr LocationId kNone = UINT32_MAX;

  void SetStack(absl::string_view text) {
    stack_.clear();
    text = absl::StripAsciiWhitespace(text);
    for (const absl::string_view name : absl::StrSplit(text, ';', absl::SkipEmpty())) {
      stack_.push_back(Locate(name));
    }
    std::reverse(stack_.begin(), stack_.end());
  }

  void AddCount(int64_t count, double fraction, LabelSetId labels) {
    const size_t sample = builder_.FindOrAddSample(stack_, labels);
    int64_t& value = profile_.samples.mutable_values(sample)[0];
    value = SaturatingAdd(value, count);
    if (fraction != 0) fractions_[sample] += fraction;
  }

  LocationId Locate(absl::string_view text) {
    const StringId name = profile_.strings.Intern(text);
    if (name >= by_name_.size()) by_name_.resize(name + 1, kNone);
    if (by_name_[name] == kNone) {
      by_name_[name] = builder_.AddLocation({}, {Line{builder_.AddFunction({name, name})}});
    }
    return by_name_[name];
  }

  Profile& profile_;
  ProfileBuilder builder_;
  LabelSetId base_labels_ = kNoLabels;
  std::vector<LocationId> by_name_;
  std::vector<LocationId> stack_;
  absl::flat_hash_map<size_t, double> fractions_;  // By sample.
};

bool IsIgnored(absl::string_view line) {
  return absl::StripAsciiWhitespace(line).empty() || IsComment(line);
}

// A name may end in a number too, but a difference has two on every line, and each stack once.
bool HasTwoCounts(absl::string_view start, absl::string_view input, Diagnostics& diagnostics) {
  absl::flat_hash_set<absl::string_view> stacks;
  bool repeats = false;
  for (const absl::string_view text : absl::StrSplit(start, '\n')) {
    const std::optional<FoldedLine> after = IsIgnored(text) ? std::nullopt : ParseFoldedLine(text);
    if (!after) continue;
    const std::optional<FoldedLine> before = ParseFoldedLine(after->stack);
    if (!before) return false;
    repeats |= !stacks.insert(before->stack).second;
  }
  if (stacks.empty()) return false;
  const bool has_two = stacks.size() > 1 && !repeats;
  diagnostics.Note(absl::StrCat(
      input, ": the lines end in two numbers, which were read as ",
      has_two ? "the counts before and after; if the first is part of a name, give --counts=1"
              : "part of a name and a count; for a difference, give --counts=2"));
  return has_two;
}

}  // namespace

absl::StatusOr<Profile> ReadFolded(Input& input, Diagnostics& diagnostics,
                                   const StacksOptions& options) {
  ASSIGN_OR_RETURN(const Preview preview, PreviewOf(input, 256 << 10));
  const absl::string_view start =
      preview.is_whole ? preview.head : preview.head.substr(0, preview.head.rfind('\n') + 1);
  const bool has_two_counts = options.counts == FoldedCounts::kGuess
                                  ? HasTwoCounts(start, input.name(), diagnostics)
                                  : options.counts == FoldedCounts::kTwo;
  Profile profile;
  FoldedProfile folded(profile);
  SkippedLines skipped;
  LineReader lines(input);
  for (absl::string_view text; lines.Next(text);) {
    if (lines.line_number() % 4096 == 0) {
      diagnostics.Progress("reading", input.position(), input.size_hint());
    }
    if (IsIgnored(text)) continue;
    const std::optional<FoldedLine> last = ParseFoldedLine(text);
    if (last && !has_two_counts) {
      folded.Add(*last);
    } else if (const auto before = last ? ParseFoldedLine(last->stack) : std::nullopt) {
      folded.AddDifference(*before, *last);
    } else {
      skipped.Add(lines.line_number());
    }
  }
  RETURN_IF_ERROR(lines.status());
  if (profile.samples.size() == 0) {
    return BadInput(input.name(), "has no line such as \"main;parse 12", has_two_counts ? " 9" : "",
                    "\"; is it the right file?");
  }

  if (!skipped.empty()) {
    diagnostics.Warning(skipped.Message(
        input.name(), has_two_counts ? "a stack and two 64-bit counts, with blanks between them"
                                     : "a stack, a blank and a 64-bit count"));
  }
  if (const uint64_t rounded = folded.RoundSums(); rounded > 0) {
    diagnostics.Warning(absl::StrCat(input.name(), ": rounded ", Count(rounded, "count"),
                                     " to whole numbers; use a smaller unit to keep fractions"));
  }
  return profile;
}

}  // namespace profconv::stacks
