#include "cli/flags/report_flags.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>

#include "absl/strings/string_view.h"

namespace profconv::cli {

TextStyle StyleOfOutput(const Filter& filter) {
  TextStyle style;
  style.more_hint = "--limit=0 shows all";
  if (!filter.writes_to_terminal()) return style;
  if (winsize size = {}; ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0) style.width = size.ws_col;
  style.has_color = absl::NullSafeStringView(std::getenv("NO_COLOR")).empty() &&
                    absl::NullSafeStringView(std::getenv("TERM")) != "dumb";
  return style;
}

}  // namespace profconv::cli
