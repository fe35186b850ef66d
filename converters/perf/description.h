#ifndef PROFCONV_CONVERTERS_PERF_DESCRIPTION_H_
#define PROFCONV_CONVERTERS_PERF_DESCRIPTION_H_

// What a profile says about its recording, beside the samples.

#include <cstdint>
#include <vector>

#include "base/input.h"
#include "converters/perf/aggregate/accumulator.h"
#include "converters/perf/format/header.h"
#include "converters/perf/machine/placement.h"
#include "converters/perf/perf.h"
#include "profile/profile.h"

namespace profconv::perf {

// Puts the accumulator's columns in the order of the events, names them, and chooses the default.
void SetSampleTypes(const EventTable& events, std::vector<EventTotal> totals, size_t waits_column,
                    const PerfSelection& keep, Profile& profile);

// Sets the time and the duration, of the part that is kept. The first two times are the samples';
// the last is the file's, or 0.
void SetTimes(const Header& header, const PerfSelection& keep, uint64_t first_time,
              uint64_t last_time, int64_t modified_nanos, Profile& profile);

bool WalksFramePointers(const EventTable& events);

void AddComments(const Header& header, bool keep_arguments, Profile& profile);

// perf lists build IDs by path, and only for files that a sample fell in. Where several files had
// one path, that says nothing of those that hold only callers.
void DropDoubtfulBuildIds(const Placements& placements, Profile& profile);

// perf reads a build ID when it ends, from whatever file then has the path. This needs the times.
void DropBuildIdsOfSuccessors(Profile& profile);

// Marks the JIT memory of each process that began after the perf map with its pid was last written.
// This needs the times.
void MarkStaleMaps(absl::Span<const std::pair<MappingId, const Image*>> jit_images,
                   const Header& header, const Input& input, uint64_t first_time,
                   uint64_t last_time, Profile& profile);

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_DESCRIPTION_H_
