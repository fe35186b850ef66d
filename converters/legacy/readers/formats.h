#ifndef PROFCONV_CONVERTERS_LEGACY_READERS_FORMATS_H_
#define PROFCONV_CONVERTERS_LEGACY_READERS_FORMATS_H_

// The readers, each in a file of its own. Each starts at its format's header and reads to the end,
// or to the header of another profile.

#include <cstddef>
#include <string>

#include "absl/status/status.h"
#include "converters/legacy/draft.h"
#include "converters/legacy/headers.h"
#include "converters/legacy/legacy.h"
#include "converters/legacy/source.h"
#include "profile/profile.h"

namespace profconv::legacy {

// Where one short line can repeat a whole stack for another thread, the stack's depth is limited,
// or a small file could fill the memory.
inline constexpr size_t kMaxSharedDepth = 4096;

// What a reader works on.
struct Conversion {
  Conversion(Source& from, const std::string& file, const LegacyOptions& given)
      : options(given), path(file), source(from) {}

  const LegacyOptions& options;
  const std::string& path;  // Empty for a pipe.
  Source& source;
  Profile profile;
  Draft draft{profile};
  bool is_raw_dump = false;
};

absl::Status ReadContention(Conversion& conversion);
absl::Status ReadCounts(Conversion& conversion);
absl::Status ReadCpu(Conversion& conversion, const CpuHeader& header);
absl::Status ReadHeap(Conversion& conversion);
absl::Status ReadJavaHeap(Conversion& conversion);
absl::Status ReadJemalloc(Conversion& conversion);
absl::Status ReadThreadz(Conversion& conversion);

}  // namespace profconv::legacy

#endif  // PROFCONV_CONVERTERS_LEGACY_READERS_FORMATS_H_
