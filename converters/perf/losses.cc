#include "converters/perf/losses.h"

#include <algorithm>
#include <string>

#include "absl/strings/str_cat.h"
#include "base/text.h"

namespace profconv::perf {
namespace {

struct TraceKind {
  const char* name;
  const char* itrace;  // The options with which perf makes samples of it.
};

TraceKind TraceKindOf(uint32_t type) {
  switch (type) {
    case 1:
      return {"an Intel PT trace", "i100usg"};
    case 2:
      return {"an Intel BTS trace", "b"};
    case 3:
      return {"a CoreSight trace", "i100000i"};
    case 4:
      return {"Arm SPE data", "i1i"};
    default:
      return {"a hardware trace", "i100us"};
  }
}

}  // namespace

void Losses::AddRecord(const Record& record, ByteOrder order) {
  ByteReader body = record.Body(order);
  if (record.type == kRecordLost) {
    body.Skip(8);  // The event's id.
    lost_records_ += body.U64();
  }
  if (record.type == kRecordLostSamples && (record.misc & kMiscLostByFilter) == 0) {
    lost_samples_ += body.U64();
  }
  if (record.type == kRecordMmap || record.type == kRecordMmap2) {
    maps_timed_out_ |= (record.misc & kMiscMapsTimedOut) != 0;
  }
  if (record.type == kRecordAuxtraceInfo) trace_kind_ = body.U32();
  if (record.type == kRecordAuxtrace) has_trace_ = true;
}

void Losses::Report(absl::string_view input, uint64_t samples, Profile& profile,
                    Diagnostics& diagnostics) const {
  // The kernel tells of a full buffer at once, and perf 6.1 tells of the same loss again at the
  // end.
  if (const uint64_t lost = std::max(lost_records_, lost_samples_); lost > 0) {
    const std::string loss =
        absl::StrCat("lost ", Count(lost, "sample"), " (",
                     Percent(static_cast<double>(lost),
                             static_cast<double>(lost) + static_cast<double>(samples)),
                     ") while recording");
    profile.AddComment(loss);
    diagnostics.Warning(absl::StrCat(
        input, ": perf ", loss, "; give perf record a larger buffer (-m) or a lower rate (-F)"));
  }
  if (damaged_samples_ > 0) {
    diagnostics.Warning(absl::StrCat(input, ": left out ",
                                     Count(damaged_samples_, "damaged sample"),
                                     "; copy the file again, or record again"));
  }
  if (maps_timed_out_) {
    diagnostics.Warning(
        absl::StrCat(input, ": perf gave up reading a process's memory map, so some ",
                     "code has no file; give perf record a longer --proc-map-timeout"));
  }
  if (has_trace_) {
    const TraceKind kind = TraceKindOf(trace_kind_);
    diagnostics.Warning(absl::StrCat(
        input, ": stepped over ", kind.name,
        "; to turn it into samples, run: ", "perf inject --itrace=", kind.itrace, " --strip -i ",
        input == "standard input" ? "perf.data" : input, " -o samples.data"));
  }
}

}  // namespace profconv::perf
