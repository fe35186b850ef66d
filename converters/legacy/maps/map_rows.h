#ifndef PROFCONV_CONVERTERS_LEGACY_MAPS_MAP_ROWS_H_
#define PROFCONV_CONVERTERS_LEGACY_MAPS_MAP_ROWS_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"

namespace profconv::legacy {

// One range of a process's memory.
struct MapRow {
  // Reads a row of /proc/PID/maps, or the brief form:
  //
  //   00400000-00fcb000 r-xp 00001000 fe:00 21306940   /bin/server
  //   00400000-00fcb000: [PERMISSIONS] /bin/server [(@OFFSET)] [BUILD_ID]
  static std::optional<MapRow> Parse(absl::string_view line);

  uint64_t start = 0;
  uint64_t limit = 0;
  uint64_t offset = 0;
  uint64_t inode = 0;
  bool is_code = true;
  bool is_full = false;  // It has the form of /proc/PID/maps.
  std::string path;
  std::string build_id;
};

// Takes off what a logger put before a line: "W1220 15:07:15.201776 8272 main.cc:120] ".
absl::string_view WithoutLogPrefix(absl::string_view line);

}  // namespace profconv::legacy

#endif  // PROFCONV_CONVERTERS_LEGACY_MAPS_MAP_ROWS_H_
