#include "converters/stacks/folded/folded_profile.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "converters/stacks/reasons.h"
#include "profile/builder.h"
#include "profile/sample_types.h"
#include "profile/units.h"

namespace profconv::stacks {

void FoldedProfile::Add(const FoldedLine& line) {
  Add(Sum{StackOf(line.stack), false, line.count, line.fraction});
}

void FoldedProfile::AddDifference(const FoldedLine& before, const FoldedLine& after) {
  const StackId stack = StackOf(before.stack);
  Add(Sum{stack, false, after.count, after.fraction});
  Add(Sum{stack, true, -std::max(before.count, -INT64_MAX), -before.fraction});
}

// Most texts are sorted, so a line shares nearly all its frames with the one before.
StackId FoldedProfile::StackOf(absl::string_view text) {
  text = absl::StripAsciiWhitespace(text);
  const size_t shared =
      std::mismatch(text.begin(), text.end(), last_text_.begin(), last_text_.end()).first -
      text.begin();
  while (callers_.back().size > shared) callers_.pop_back();
  last_text_.assign(text.data(), text.size());
  StackId stack = callers_.back().stack;
  for (size_t begin = callers_.back().size; begin < text.size();) {
    const size_t end = std::min(text.find(';', begin), text.size());
    if (const absl::string_view name = text.substr(begin, end - begin); !name.empty()) {
      const auto [frame, is_new] = frames_.try_emplace(name);
      if (is_new) frame->second = builder_.AddFrame({name});
      stack = builder_.AddStack(stack, frame->second);
    }
    begin = end + 1;
    callers_.push_back({begin, stack});
  }
  return stack;
}

void FoldedProfile::Add(const Sum& part) {
  const auto [id, is_new] = sum_ids_.try_emplace({part.stack, part.is_base}, sums_.size());
  if (is_new) return sums_.push_back(part);
  Sum& sum = sums_[id->second];
  sum.count = SaturatingAdd(sum.count, part.count);
  sum.fraction += part.fraction;
}

Scale FoldedProfile::ChooseScale(absl::string_view unit) const {
  constexpr double kNoise = 1e-9;  // What adding up tenths may leave, as a share.
  bool has_fractions = false;
  double least = HUGE_VAL;
  double total = 0;
  for (const Sum& sum : sums_) {
    const double size = std::fabs(static_cast<double>(sum.count) + sum.fraction);
    has_fractions |=
        std::fabs(sum.fraction - std::round(sum.fraction)) > kNoise * std::fabs(sum.fraction);
    if (size > 0) least = std::min(least, size);
    total += size;
  }
  return has_fractions ? ScaleFor(unit, least, total) : Scale{1, std::string(unit)};
}

absl::StatusOr<Profile> FoldedProfile::Finish(const CountType& type, absl::string_view input,
                                              Diagnostics& diagnostics) && {
  const Scale scale = ChooseScale(type.unit);
  builder_.AddSampleType(type.name, scale.unit);
  if (scale.factor != 1) {
    const std::string how = absl::StrCat("the counts have fractions, so each was multiplied by ",
                                         scale.factor, ", and is in ", scale.unit);
    builder_.profile().AddComment(how);
    diagnostics.NoteFor(type.is_default() ? kFractionalCounts : Reason(),
                        absl::StrCat(input, ": ", how));
  }
  LabelSetId base = kNoLabels;
  for (const Sum& sum : sums_) {
    if (sum.is_base && base == kNoLabels) {
      const Label label = BaseLabel(builder_.profile());
      const StringTable& strings = builder_.profile().strings;
      base = builder_.AddLabels({NamedLabel{strings[label.key], strings[label.str]}});
    }
    const int64_t value =
        SaturatingAdd(SaturatingMultiply(sum.count, scale.factor),
                      std::llround(sum.fraction * static_cast<double>(scale.factor)));
    builder_.Add(sum.stack, sum.is_base ? base : kNoLabels, {{0, value}});
  }
  absl::StatusOr<Profile> profile = std::move(builder_).Finish();
  if (!profile.ok()) return BadInput(input, profile.status().message());
  return profile;
}

}  // namespace profconv::stacks
