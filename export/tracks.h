#ifndef PROFCONV_EXPORT_TRACKS_H_
#define PROFCONV_EXPORT_TRACKS_H_

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "profile/profile.h"

namespace profconv {

// One thread's part of one sample type, for the viewers that show threads side by side.
struct Track {
  // "parser", or else "thread 12", or else nothing.
  std::string Name() const;

  Thread thread;
  std::vector<uint32_t> events;                     // Indices into the timeline, in time order.
  std::vector<std::pair<size_t, int64_t>> untimed;  // Samples, and what they have beyond events.
  int64_t size = 0;                                 // The sum of the values' magnitudes.
};

// The threads that have a value, by pid and tid. One that was renamed has its last name.
std::vector<Track> TracksOf(const Profile& profile, size_t type);

}  // namespace profconv

#endif  // PROFCONV_EXPORT_TRACKS_H_
