#include "cli/common/perf_flags.h"

#include <algorithm>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "cli/common/list_flags.h"

namespace profconv::cli {
namespace {

constexpr char kLabelKeys[] =
    "comm, pid, tid, thread_comm, cpu, timestamp_ns, execution_mode, cgroup, code_page_size, "
    "data_page_size, cache_latency, data_src";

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

// Digit by digit: a double cannot hold every nanosecond of a long uptime.
bool ParseTime(absl::string_view text, std::optional<PerfSelection::Time>& time) {
  if (text.empty()) return true;
  time = PerfSelection::Time();
  time->from_first_sample = absl::ConsumePrefix(&text, "+");
  std::pair<std::string, std::string> parts = absl::StrSplit(text, absl::MaxSplits('.', 1));
  if (text.empty() || parts.second.size() > 9) return false;
  parts.second.resize(9, '0');
  return absl::SimpleAtoi(parts.first + parts.second, &time->nanos);
}

absl::Status ParseSpan(absl::string_view text, PerfSelection& keep) {
  const std::vector<absl::string_view> ends = absl::StrSplit(text, ',');
  if (ends.size() == 2 && ParseTime(ends[0], keep.from) && ParseTime(ends[1], keep.to))
    return absl::OkStatus();
  return absl::InvalidArgumentError("FROM,TO in seconds, such as 814.5,820 or +2,+3.5");
}

}  // namespace

void AddPerfFlags(Flags& flags, PerfOptions& options) {
  flags.Add(
      "--labels=LIST",
      absl::StrCat("label samples by some of ", kLabelKeys, " (default: comm; empty for none)"),
      SetLabels(options.labels, PerfLabelFromKey, kLabelKeys));
  flags.Add("-j, --allow_unaligned_jit_mappings",
            "always on; accepted for Google's converter's sake",
            [](absl::string_view) { return absl::OkStatus(); });

  PerfSelection& keep = options.keep;
  flags.Section("Keeping only some samples");
  flags.Add("--pid=LIST", "of these processes", AppendNumbers(keep.pids));
  flags.Add("--tid=LIST", "of these threads", AppendNumbers(keep.tids));
  flags.Add("--comm=LIST", "of the processes with these names", AppendNames(keep.comms));
  flags.Add("--cpu=LIST", "on these CPUs, such as 0,4-7", AppendNumbers(keep.cpus));
  flags.Add("--event=LIST", "of these events", AppendEvents(keep.events));
  flags.Add("--time=FROM,TO",
            "in this span, in seconds as perf script shows them, or with + counted from the first "
            "sample; either end may be left out",
            [&keep](absl::string_view text) { return ParseSpan(text, keep); });
}

}  // namespace profconv::cli
