#include "report/workbook/over_time.h"

#include <algorithm>
#include <optional>

#include "profile/filter/times.h"

namespace profconv {
namespace {

// 1, 2 or 5 times a power of ten, from a microsecond up.
uint64_t RoundStep(uint64_t span, size_t most_slices) {
  for (uint64_t power = 1000; power <= UINT64_MAX / 10; power *= 10) {
    for (const uint64_t step : {power, 2 * power, 5 * power}) {
      if (span / step < most_slices) return step;
    }
  }
  return UINT64_MAX;
}

uint64_t Between(int64_t earlier, int64_t later) {
  return static_cast<uint64_t>(later) - static_cast<uint64_t>(earlier);
}

}  // namespace

CostOverTime MeasureOverTime(const Profile& profile, size_t sample_type, SampleGroups& groups,
                             size_t group_count, uint64_t step_nanos, size_t most_slices) {
  const Timeline& timeline = profile.timeline;
  const int64_t first = FirstSampleTime(profile);
  CostOverTime result;
  const uint64_t whole_span = Between(first, timeline.events().back().time);
  result.has_one_clock =
      group_count == 1 || whole_span <= static_cast<uint64_t>(profile.duration_nanos);

  std::vector<std::optional<int64_t>> starts(group_count);
  const auto for_each_event = [&](const auto& visit) {
    for (const Timeline::Event& event : timeline.events()) {
      const int64_t value = timeline.value(event, sample_type);
      const size_t group = value == 0 ? group_count : groups.Find(event);
      if (group >= group_count) continue;
      if (!starts[group]) starts[group] = result.has_one_clock ? first : event.time;
      visit(group, Between(*starts[group], event.time), value);
    }
  };
  uint64_t span = 0;
  for_each_event([&](size_t, uint64_t offset, int64_t) { span = std::max(span, offset); });
  constexpr size_t kUsualSlices = 100;
  result.step_nanos = step_nanos;
  if (step_nanos == 0 || span / step_nanos >= most_slices) {
    result.step_nanos = RoundStep(span, step_nanos == 0 ? kUsualSlices : most_slices);
  }
  result.slices.assign(span / result.step_nanos + 1, std::vector<double>(group_count));
  for_each_event([&](size_t group, uint64_t offset, int64_t value) {
    result.slices[offset / result.step_nanos][group] += static_cast<double>(value);
  });
  return result;
}

}  // namespace profconv
