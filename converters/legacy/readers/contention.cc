// The contention profiles of C++ servers, and Go's block and mutex profiles:
//
//   --- contention:
//   cycles/second=2500000000
//   19490304 27 @ 0x4011d6 0x401210

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "converters/legacy/names/drop_frames.h"
#include "converters/legacy/readers/attributes.h"
#include "converters/legacy/readers/formats.h"
#include "converters/legacy/readers/java.h"
#include "converters/legacy/readers/rows.h"
#include "converters/legacy/reasons.h"
#include "profile/units.h"

namespace profconv::legacy {
namespace {

// Go multiplies its mutex rows by the period since 1.20, and the text does not give the version.
void ScaleMutexIfNeeded(Conversion& conversion, int64_t period, int64_t rows, bool all_divide) {
  constexpr double kRareEnough = 1e6;
  SampleTable& samples = conversion.profile.samples;
  if (!all_divide) {
    for (size_t i = 0; i < samples.size(); ++i) {
      for (int64_t& value : samples.mutable_values(i)) value = SaturatingMultiply(value, period);
    }
  } else if (rows > 0 && std::pow(period, rows) < kRareEnough) {
    conversion.source.NoteFor(
        kMutexScale, absl::StrCat("its rows are taken as multiplied by the sampling period, ",
                                  period, ", as they are since Go 1.20"));
  }
}

}  // namespace

absl::Status ReadContention(Conversion& conversion) {
  const Attributes attributes = Attributes::Read(conversion);
  Profile& profile = conversion.profile;
  profile.AddSampleType("contentions", "count");
  conversion.draft.SetPeriod("contentions", "count", attributes.sampling_period);
  SetDropFrames(profile, Sampler::kLock);
  const bool is_scaled = attributes.is_mutex && !conversion.options.scale_mutex;
  const int64_t period = std::max<int64_t>(attributes.sampling_period, 1);
  const int64_t scale = is_scaled ? 1 : period;
  if (attributes.is_java) {
    profile.AddSampleType("delay",
                          attributes.resolution.empty() ? "microseconds" : attributes.resolution);
    ReadJavaRows(conversion, [&](int64_t delay, int64_t count, std::vector<Label>& /*labels*/) {
      return Values{SaturatingMultiply(count, scale), SaturatingMultiply(delay, scale)};
    });
    return absl::OkStatus();
  }

  profile.AddSampleType("delay", "nanoseconds");
  const double gigahertz = static_cast<double>(attributes.cycles_per_second) / 1e9;
  const auto to_nanos = [&](int64_t cycles) {
    if (gigahertz == 0) return cycles;
    return Truncate(static_cast<double>(cycles) * static_cast<double>(scale) / gigahertz);
  };
  int64_t rows = 0;
  bool all_divide = true;
  ReadRows(conversion, "CYCLES COUNT @ ADDRESSES",
           [&](Scanner& scanner, Values& values, std::vector<Label>& /*labels*/) {
             int64_t cycles = 0;
             int64_t count = 0;
             if (!scanner.Number(cycles) || !scanner.Number(count)) return false;
             ++rows;
             all_divide = all_divide && count % period == 0;
             values = {SaturatingMultiply(count, scale), to_nanos(cycles)};
             return true;
           });
  if (is_scaled && period > 1) ScaleMutexIfNeeded(conversion, period, rows, all_divide);
  if (gigahertz == 0 && profile.samples.size() > 0) {
    conversion.source.Warning("it has no cycles/second line, so each cycle counts as a nanosecond");
  }
  return absl::OkStatus();
}

}  // namespace profconv::legacy
