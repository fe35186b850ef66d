#include "profile/threads.h"

#include <string>

namespace profconv {

Thread ThreadOfLabels(const StringTable& strings, absl::Span<const Label> labels) {
  Thread thread;
  for (const Label& label : labels) {
    const absl::string_view key = strings[label.key];
    if (key == kPidLabel && label.str == 0) thread.pid = label.num;
    if (key == kTidLabel && label.str == 0) thread.tid = label.num;
    if (key == kThreadNameLabel) thread.name = std::string(strings[label.str]);
    if (key == kProcessNameLabel) thread.process_name = std::string(strings[label.str]);
  }
  return thread;
}

}  // namespace profconv
