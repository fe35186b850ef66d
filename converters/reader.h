#ifndef PROFCONV_CONVERTERS_READER_H_
#define PROFCONV_CONVERTERS_READER_H_

// What every format's folder has in common. It offers a probe and a reader, which load/readers.cc
// lists:
//
//   Confidence ProbeName(const Preview& input);
//   absl::StatusOr<Profile> ConvertName(Input&, Diagnostics&, const ReadOptions&);
//
// Neither knows of any other format.

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/input.h"
#include "base/reason.h"
#include "converters/count_type.h"

namespace profconv {

// What a probe sees. It is called with a longer `head` as long as no probe finds the input likely:
// 8 KiB, then 512 KiB, then 17 MiB. It should take no more than linear time.
struct Preview {
  absl::string_view head;  // The first bytes, unpacked and without a byte order mark.
  bool is_whole = false;   // Nothing follows `head`, so its last line is not cut.
  std::string folder;      // The path if the input is a directory. `head` is then empty.
};

enum class Confidence {
  kNo,
  kPossible,  // It would read, but so would other things: "main 12".
  kLikely,    // It has the format's structure or its keys.
  kCertain,   // It has the format's magic number or its first line.
};

using Probe = Confidence (*)(const Preview& input);

struct ReadOptions {
  int threads = 0;              // 0 is one for each core. The result does not depend on it.
  bool timeline = false;        // Fill the profile's timeline, if the input has times.
  std::optional<int> snapshot;  // Which one to read, of a format that has several.
  CountType type = {};          // For a format that does not say what it counts.
  bool keep_arguments = false;  // Of the profiled program, which can hold secrets.
};

// The reason of a reader's error for an input that is not in its format at all.
inline constexpr Reason kNotThisFormat = {"not-this-format"};

// "NAME: is not WHAT", or "is empty" or "is a directory", with that reason. `what` is such as "a
// perf recording". The `finding`, if any, says what was looked for in vain.
absl::Status NotThisFormat(Input& input, absl::string_view what, absl::string_view finding = "");

// The start of an input, of which nothing is consumed, with at least `size` bytes if it has them.
absl::StatusOr<Preview> PreviewOf(Input& input, size_t size);

}  // namespace profconv

#endif  // PROFCONV_CONVERTERS_READER_H_
