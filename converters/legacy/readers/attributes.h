#ifndef PROFCONV_CONVERTERS_LEGACY_READERS_ATTRIBUTES_H_
#define PROFCONV_CONVERTERS_LEGACY_READERS_ATTRIBUTES_H_

#include <cstdint>
#include <string>

#include "converters/legacy/readers/formats.h"

namespace profconv::legacy {

// What the header of a contention or Java profile, and the "KEY = VALUE" lines under it, say.
struct Attributes {
  // Also sets the profile's duration.
  static Attributes Read(Conversion& conversion);

  bool is_mutex = false;
  bool is_java = false;
  int64_t cycles_per_second = 0;  // 0 if the file does not say.
  int64_t sampling_period = 1;
  std::string resolution;  // The unit of Java's values.
};

}  // namespace profconv::legacy

#endif  // PROFCONV_CONVERTERS_LEGACY_READERS_ATTRIBUTES_H_
