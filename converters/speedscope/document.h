#ifndef PROFCONV_CONVERTERS_SPEEDSCOPE_DOCUMENT_H_
#define PROFCONV_CONVERTERS_SPEEDSCOPE_DOCUMENT_H_

// What a speedscope file holds, summed while it streams by.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "base/input.h"
#include "converters/reader.h"
#include "converters/speedscope/paths.h"
#include "profile/units.h"

namespace profconv::speedscope {

struct Frame {
  std::string name;
  std::string file;
  int64_t line = 0;
  int64_t column = 0;
};

// In nanoseconds, bytes or ones.
struct Cost {
  PathId path = kEmptyPath;
  int64_t value = 0;
  int64_t time = 0;
};

// One of the file's profiles, which is mostly a thread.
struct Track {
  std::string name;
  Dimension dimension = Dimension::kCount;
  bool has_times = false;  // Otherwise there is one cost for each path.
  std::vector<Cost> costs;
  int64_t length = 0;
};

struct Document {
  std::vector<Frame> frames;
  Paths paths;
  std::vector<Track> tracks;
  int64_t active_track = 0;
  bool has_profiles = false;

  uint64_t empty_stacks = 0;
  uint64_t unpaired = 0;  // Samples without a weight.
  uint64_t repaired = 0;  // Events that were out of order.
};

// After an error of the code kDataLoss, `document` has what came before it.
absl::Status ReadDocument(Input& input, const ReadOptions& options, Document& document);

}  // namespace profconv::speedscope

#endif  // PROFCONV_CONVERTERS_SPEEDSCOPE_DOCUMENT_H_
