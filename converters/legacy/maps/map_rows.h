#ifndef PROFCONV_CONVERTERS_LEGACY_MAPS_MAP_ROWS_H_
#define PROFCONV_CONVERTERS_LEGACY_MAPS_MAP_ROWS_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"

namespace profconv::legacy {

// One range of a process's memory.
struct MapRow {
  // Reads a row of /proc/PID/maps, the brief form, or a row of FreeBSD's /proc/PID/map:
  //
  //   00400000-00fcb000 r-xp 00001000 fe:00 21306940   /bin/server
  //   00400000-00fcb000: [PERMISSIONS] /bin/server [(@OFFSET)] [BUILD_ID]
  //   0x400000 0x409000 9 0 0xfffff800 r-x 1 0 0x1000 COW NC vnode /bin/server NCH -1
  static std::optional<MapRow> Parse(absl::string_view line);

  uint64_t start = 0;
  uint64_t limit = 0;
  uint64_t offset = 0;
  uint64_t inode = 0;
  bool is_code = true;
  bool is_full = false;  // A kernel wrote it.
  bool has_offset = true;
  std::string path;
  std::string build_id;
};

// Takes off what a logger put before a line: "W1220 15:07:15.201776 8272 main.cc:120] ".
absl::string_view WithoutLogPrefix(absl::string_view line);

}  // namespace profconv::legacy

#endif  // PROFCONV_CONVERTERS_LEGACY_MAPS_MAP_ROWS_H_
