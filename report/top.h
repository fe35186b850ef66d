#ifndef PROFCONV_REPORT_TOP_H_
#define PROFCONV_REPORT_TOP_H_

// A profile's hottest functions: the figures, and two ways to write them.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/diagnostics.h"
#include "base/reason.h"
#include "profile/filter/reasons.h"
#include "profile/profile.h"
#include "report/text_style.h"

namespace profconv {

// No sample has a label that was to group them.
inline constexpr Reason kNoSuchLabel = {"no-such-label"};

struct TopOptions {
  enum class Granularity { kFunction, kLine, kBinary, kFile, kAddress };

  std::string sample_type;  // A name or an index. If empty, the profile's default.
  Granularity granularity = Granularity::kFunction;
  bool sort_by_cum = false;
  std::vector<std::string> by;  // Keys of labels. Samples with the same values form a group.
  uint64_t every_nanos = 0;     // If not 0, also cuts the timeline into slices this long.
  size_t limit = 0;             // If not 0, the table and each slice keep only so many rows.
};

struct TopTable {
  struct Cost {
    int64_t flat = 0;  // Of the samples that end here.
    int64_t cum = 0;   // Of the samples that pass through, each counted once.
  };

  struct Total {
    int64_t net = 0;
    int64_t whole = 0;  // What percentages are of: the base, or else the sum without signs.
  };

  // Of one figure over all groups, including those in which it is zero.
  struct Spread {
    double mean = 0;
    int64_t least = 0;
    int64_t most = 0;
  };

  struct Group {
    std::vector<std::string> values;  // One for each key. Empty where the samples lack the label.
    Total total;
  };

  struct Share {
    size_t group = 0;
    Cost cost;
  };

  struct Row {
    std::string name;  // Of the function, binary or source file.
    std::string file;  // These two only for kLine and kAddress, and where known.
    int64_t line = 0;
    Cost cost;
    std::vector<Share> shares;  // Of the groups that have any cost here, largest first.
    Spread flat_spread;
    Spread cum_spread;

    // Only for kAddress, and where known. Processes that load a file at different addresses share
    // its rows, which have the first one's.
    std::string binary;
    RuntimeAddress address;
    std::optional<FileOffset> offset;
  };

  // What one group, or the whole profile, did in one span of time.
  struct Slice {
    uint64_t start_nanos = 0;  // After the first sample.
    size_t group = 0;
    Total total;
    std::vector<Row> rows;  // Without shares or spreads.
    size_t rows_left_out = 0;
  };

  TopOptions options;  // With the name of the sample type that was chosen.
  std::string unit;
  bool is_difference = false;
  Total total;
  std::vector<Group> groups;  // Largest first. None without TopOptions::by.
  Spread total_spread;
  std::vector<Row> rows;      // Largest first, whatever the sign.
  size_t rows_left_out = 0;   // By TopOptions::limit.
  std::vector<Slice> slices;  // In time order, and only those that have samples.
  bool has_base = false;      // Whether this is a difference from something that is not zero.
};

// Fails if the profile lacks the sample type. If it has samples, also fails with kNoSuchLabel, and
// for slices with kNoTimes.
absl::StatusOr<TopTable> ComputeTop(const Profile& profile, Diagnostics& diagnostics,
                                    const TopOptions& options = {});

// Aligned columns with readable units. Each list is cut after `limit` entries, unless that is 0.
std::string TopAsText(const TopTable& table, size_t limit = 0, const TextStyle& style = {});

// Exact values, in a record for each of the first `limit` rows (0 is all) and each of its shares,
// or of each slice.
// Text that a spreadsheet would take for a formula gets an apostrophe in front.
std::string TopAsCsv(const TopTable& table, size_t limit = 0);

}  // namespace profconv

#endif  // PROFCONV_REPORT_TOP_H_
