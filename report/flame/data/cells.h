#ifndef PROFCONV_REPORT_FLAME_DATA_CELLS_H_
#define PROFCONV_REPORT_FLAME_DATA_CELLS_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "profile/profile.h"
#include "report/flame/data/column.h"
#include "report/flame/data/tracks.h"
#include "report/flame/stack_tree.h"

namespace profconv::flame {

// However long a recording is, its time is cut into at most so many buckets.
inline constexpr uint64_t kMaxBuckets = 500;

// The page's values. A cell has the sums of one node and one track in one bucket of time.
struct Cells {
  // Bucket i begins (first_bucket + i) * bucket_nanos after the first sample. The length is 1, 2 or
  // 5 times a power of ten, or 0 if there are no times.
  uint64_t bucket_nanos = 0;
  uint64_t first_bucket = 0;

  // The number of cells up to the end of each bucket. One more bucket, the last, has what has no
  // time.
  std::vector<size_t> bucket_ends;

  Column places;  // Each cell's node, less that of the bucket's previous cell, and its track.

  struct Values {
    uint64_t factor = 1;  // Taken out of each: usually the sampling period.
    Column column;
  };
  std::vector<Values> values;  // By sample type.
};

Cells CollectCells(const Profile& profile, absl::Span<const NodeId> node_of_sample, bool with_times,
                   Tracks& tracks);

}  // namespace profconv::flame

#endif  // PROFCONV_REPORT_FLAME_DATA_CELLS_H_
