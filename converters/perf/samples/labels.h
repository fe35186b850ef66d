#ifndef PROFCONV_CONVERTERS_PERF_SAMPLES_LABELS_H_
#define PROFCONV_CONVERTERS_PERF_SAMPLES_LABELS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "base/diagnostics.h"
#include "converters/perf/format/event.h"
#include "converters/perf/format/sample.h"
#include "converters/perf/machine/machine.h"
#include "converters/perf/perf.h"
#include "profile/profile.h"

namespace profconv::perf {

// The labels that the user asked for. Workers take a number from a sample for each label that its
// context does not give, and those numbers later become the profile's labels.
class Labeler {
 public:
  explicit Labeler(const std::vector<PerfLabel>& labels);

  size_t number_count() const { return of_sample_.size(); }
  void AppendNumbers(const Sample& sample, std::vector<uint64_t>& numbers) const;

  // A label that the event does not record is left out.
  void MakeLabels(const Event& event, const Context& context, absl::Span<const uint64_t> numbers,
                  StringTable& strings, std::vector<Label>& labels) const;

  // Says which labels no event records, and how to record them.
  void ReportMissing(const EventTable& events, absl::string_view input,
                     Diagnostics& diagnostics) const;

  // Replaces the ids in cgroup labels by paths, which the recording may give at any point.
  void NameCgroups(const absl::flat_hash_map<uint64_t, std::string>& paths, Profile& profile) const;

 private:
  std::vector<PerfLabel> of_context_;
  std::vector<PerfLabel> of_sample_;
};

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_SAMPLES_LABELS_H_
