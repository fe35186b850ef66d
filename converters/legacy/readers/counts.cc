// Go's goroutine and threadcreate profiles, and those that a program defines itself:
//
//   goroutine profile: total 7
//   5 @ 0x43a1d6 0x4068bb

#include "absl/strings/str_cat.h"
#include "converters/legacy/names/drop_frames.h"
#include "converters/legacy/readers/formats.h"
#include "converters/legacy/readers/rows.h"

namespace profconv::legacy {

absl::Status ReadCounts(Conversion& conversion) {
  Source& source = conversion.source;
  absl::string_view line;
  source.Next(line);
  Scanner header(line);
  const absl::string_view name = header.Word();
  int64_t total = 0;
  if (!header.Take("profile:") || !header.Take("total") || !header.Number(total)) {
    return source.Error("expected \"NAME profile: total COUNT\"");
  }
  conversion.profile.AddSampleType(name, "count");
  conversion.draft.SetPeriod(name, "count", 1);
  SetDropFrames(conversion.profile, Sampler::kSignalHandler);

  int64_t sum = 0;
  ReadRows(conversion, "COUNT @ ADDRESSES",
           [&](Scanner& scanner, Values& values, std::vector<Label>& /*labels*/) {
             if (!scanner.Number(values[0])) return false;
             sum = SaturatingAdd(sum, values[0]);
             return true;
           });
  if (sum < total && !source.has_rejected()) {
    source.WarnCutShort(
        absl::StrCat("it seems cut short: the rows count ", sum, " of the header's ", total));
  }
  return absl::OkStatus();
}

}  // namespace profconv::legacy
