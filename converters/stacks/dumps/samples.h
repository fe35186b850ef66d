#ifndef PROFCONV_CONVERTERS_STACKS_DUMPS_SAMPLES_H_
#define PROFCONV_CONVERTERS_STACKS_DUMPS_SAMPLES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/diagnostics.h"
#include "converters/reader.h"
#include "converters/stacks/dumps/frames.h"
#include "converters/stacks/lines.h"
#include "profile/named_builder.h"
#include "profile/profile.h"

namespace profconv::dumps {

struct Stack {
  int64_t line_number = 0;    // Where it starts.
  std::vector<Frame> frames;  // Leaf first.
  Thread thread;
  std::string state;
  std::optional<int64_t> nanos;
  bool is_damaged = false;  // A frame is missing, so the others would show a call that never was.
};

// Builds the profile, and counts what is left out of it.
class Samples {
 public:
  explicit Samples(const ReadOptions& options);

  // Counts of different series, such as bpftrace's maps, do not add up. The first has the sample
  // type of the options, and each other one a type of its name.
  void Add(const Stack& stack, int64_t count, absl::string_view series = "");

  // Adds the thread's stack, if there is one, as one sample, and resets it.
  void AddThread(std::optional<Stack>& stack);

  void Skip(int64_t line_number) { skipped_.Add(line_number); }

  bool empty() const { return series_.empty(); }

  // `input` is for messages.
  absl::StatusOr<Profile> Finish(absl::string_view input, Diagnostics& diagnostics) &&;

 private:
  LocationId Locate(const Frame& frame);

  const ReadOptions& options_;
  NamedBuilder builder_;
  absl::flat_hash_map<std::string, uint32_t> series_;
  absl::flat_hash_map<std::string, std::string> names_;  // By symbol.
  stacks::SkippedLines skipped_{"stack"};
  uint64_t threads_without_frames_ = 0;
};

}  // namespace profconv::dumps

#endif  // PROFCONV_CONVERTERS_STACKS_DUMPS_SAMPLES_H_
