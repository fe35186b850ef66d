#include "profile/filter/times.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "profile/filter/reasons.h"
#include "profile/rebuild.h"

namespace profconv {
namespace {

// Users' files have this.
constexpr absl::string_view kFirstSampleMark = "#first-sample ";

std::optional<int64_t> MarkedTime(absl::string_view comment) {
  int64_t time = 0;
  const bool is_mark =
      absl::ConsumePrefix(&comment, kFirstSampleMark) && absl::SimpleAtoi(comment, &time);
  return is_mark ? std::optional(time) : std::nullopt;
}

int64_t Saturate(__int128_t value) {
  return static_cast<int64_t>(std::clamp<__int128_t>(value, INT64_MIN, INT64_MAX));
}

}  // namespace

absl::Status CheckHasTimes(const Profile& profile) {
  if (!profile.timeline.empty() || !HasValues(profile.samples)) return absl::OkStatus();
  return Because(kNoTimes, absl::InvalidArgumentError("the profile's samples have no times"));
}

int64_t FirstSampleTime(const Profile& profile) {
  int64_t first = profile.timeline.events().front().time;
  for (const StringId comment : profile.comments) {
    first = std::min(first, MarkedTime(profile.strings[comment]).value_or(first));
  }
  return first;
}

void SetFirstSampleTime(int64_t time, Profile& profile) {
  std::vector<StringId>& comments = profile.comments;
  const auto is_mark = [&](StringId id) { return MarkedTime(profile.strings[id]).has_value(); };
  comments.erase(std::remove_if(comments.begin(), comments.end(), is_mark), comments.end());
  if (!profile.timeline.empty() && time < profile.timeline.events().front().time) {
    profile.AddComment(absl::StrCat(kFirstSampleMark, time));
  }
}

void CutToSpan(const TimeSpan& span, Profile& profile, Diagnostics& diagnostics) {
  const __int128_t first = FirstSampleTime(profile);
  const __int128_t last = profile.timeline.events().back().time;
  const auto on_the_clock = [&](const TimeSpan::End& end) {
    return end.nanos + (end.from_first_sample ? first : 0);
  };
  // A recording goes on after its last sample, if its duration says so.
  const __int128_t end = std::max(last, first + profile.duration_nanos);
  const __int128_t from = span.from ? std::max(first, on_the_clock(*span.from)) : first;
  const __int128_t to = span.to ? std::min(end, on_the_clock(*span.to)) : last;

  bool has_untimed = false;
  ChangeValues(profile, [&](const ValuePart& part) -> int64_t {
    has_untimed |= part.event == nullptr;
    const bool is_in = part.event != nullptr && from <= part.event->time && part.event->time <= to;
    return is_in ? part.value : 0;
  });
  if (has_untimed) diagnostics.Warning("some samples have no times, and are left out of the span");
  if (profile.timeline.empty()) {
    diagnostics.Warning(absl::StrFormat(
        "no sample is in the span of time; they are from %.6f s to %.6f s, which is +0 to +%.6f",
        static_cast<double>(first) / 1e9, static_cast<double>(last) / 1e9,
        static_cast<double>(last - first) / 1e9));
  }
  profile.duration_nanos = Saturate(std::max<__int128_t>(to - from, 0));
  if (profile.time_nanos != 0) profile.time_nanos = Saturate(profile.time_nanos + from - first);
  SetFirstSampleTime(INT64_MAX, profile);
}

}  // namespace profconv
