#ifndef PROFCONV_CONVERTERS_PERF_PERF_H_
#define PROFCONV_CONVERTERS_PERF_PERF_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/diagnostics.h"
#include "base/input.h"
#include "profile/profile.h"
#include "symbolize/binary_store.h"

namespace profconv {

// What samples can be told apart by. Each label keeps more samples separate.
enum class PerfLabel {
  kComm,  // The name of the process.
  kPid,
  kTid,
  kThreadComm,
  kCpu,
  kTimestampNs,
  kExecutionMode,
  kCgroup,
  kCodePageSize,
  kDataPageSize,
  kCacheLatency,
  kDataSrc,
};

// A label's key in the profile, such as "thread_comm", and the reverse.
absl::string_view PerfLabelKey(PerfLabel label);
std::optional<PerfLabel> PerfLabelFromKey(absl::string_view key);

// Which samples to keep: those that pass every test. An empty list tests nothing.
struct PerfSelection {
  struct Time {
    uint64_t nanos = 0;
    bool from_first_sample = false;  // Otherwise on the recording's clock, as perf script shows it.
  };

  std::vector<uint32_t> pids;
  std::vector<uint32_t> tids;
  std::vector<uint32_t> cpus;
  std::vector<std::string> comms;   // Names of processes.
  std::vector<std::string> events;  // Names, with or without their modifiers.
  std::optional<Time> from;
  std::optional<Time> to;  // Inclusive.
};

struct PerfOptions {
  std::vector<PerfLabel> labels = {PerfLabel::kComm};
  PerfSelection keep;
  int threads = 0;  // 0 is one for each core. The result does not depend on it.
  // Set this if Symbolize follows: what it is sure to need then loads while samples are read.
  bool preload_symbols = false;
  bool timeline = false;  // Fill the profile's timeline. The label kTimestampNs does the same.
  // The `command` comment has perf's options and the profiled program's name. Its arguments can
  // hold secrets, and are kept only if this is set.
  bool keep_arguments = false;
};

// Converts what `perf record` wrote: a file, a pipe-mode stream or a --threads directory. The
// result has addresses and build IDs; give it and the same `binaries` to Symbolize for names. The
// binaries are used here only to unwind DWARF stacks and to find jitdump files.
//
// A recording that is cut short or damaged gives every whole sample, and a warning.
absl::StatusOr<Profile> ConvertPerf(Input& input, BinaryStore& binaries, Diagnostics& diagnostics,
                                    const PerfOptions& options = {});

// The copy of /proc/kallsyms that `perf record --kcore` put in a recording's directory, for
// SearchPaths::kallsyms. Empty if there is none.
std::string SavedKallsymsPath(const Input& input);

}  // namespace profconv

#endif  // PROFCONV_CONVERTERS_PERF_PERF_H_
