#include "cli/flags/perf_flags.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "cli/common/list_flags.h"

namespace profconv::cli {
namespace {

Flags::Setter AppendNumbers(std::vector<uint32_t>& numbers) {
  return AddRanges([&numbers](uint32_t first, uint32_t last) {
    constexpr uint32_t kLongestRange = 1 << 16;
    if (last - first >= kLongestRange) return false;
    for (uint64_t number = first; number <= last; ++number) numbers.push_back(number);
    return true;
  });
}

// The commas of cpu/event=0x3c,umask=1/ do not end its name.
Flags::Setter AppendEvents(std::vector<std::string>& events) {
  return [&events](absl::string_view list) {
    std::vector<std::string> parts;
    const absl::Status status = AppendNames(parts)(list);
    bool is_open = false;
    for (const std::string& part : parts) {
      is_open ? absl::StrAppend(&events.back(), ",", part) : events.push_back(part);
      is_open ^= std::count(part.begin(), part.end(), '/') % 2 != 0;
    }
    return status;
  };
}

}  // namespace

void AddPerfFlags(Flags& flags, LoadOptions& options) {
  flags.Add("-j, --allow_unaligned_jit_mappings",
            "always on; accepted for Google's converter's sake",
            [](absl::string_view) { return absl::OkStatus(); });

  PerfSelection& keep = options.perf.keep;
  flags.Add("--pid=LIST", "keep only the samples of these processes", AppendNumbers(keep.pids));
  flags.Add("--tid=LIST", "of these threads", AppendNumbers(keep.tids));
  flags.Add("--comm=LIST", "of the processes with these names", AppendNames(keep.comms));
  flags.Add("--cpu=LIST", "on these CPUs, such as 0,4-7", AppendNumbers(keep.cpus));
  flags.Add("--event=LIST", "of these events", AppendEvents(keep.events));
}

}  // namespace profconv::cli
