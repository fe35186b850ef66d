#ifndef PROFCONV_CONVERTERS_LEGACY_NAMES_GO_COMMENTS_H_
#define PROFCONV_CONVERTERS_LEGACY_NAMES_GO_COMMENTS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "converters/legacy/readers/formats.h"
#include "converters/legacy/scanner.h"

namespace profconv::legacy {

// Reads the lines that Go writes under a row:
//
//   # labels: {"key":"value", "other":"value"}
//   #	0x4a5b2c	main.work+0x2c	/src/main.go:17
class GoComments {
 public:
  explicit GoComments(Conversion& conversion) : conversion_(conversion) {}

  // The stack that the coming comments are about. It must live until EndRow.
  void StartRow(absl::Span<const LocationId> stack);

  // Names a location of the stack, or appends to `labels`. Any other comment is ignored.
  void Read(absl::string_view line, std::vector<Label>& labels);

  // Gives the number of frames at the leaf that the comments passed over, which are the runtime's.
  size_t EndRow();

  // Names the root of the goroutines' stacks, which no comment does. For after the memory map.
  void NameRoot();

 private:
  std::optional<LocationId> CommonSilentRoot() const;
  void ReadFrame(RuntimeAddress address, absl::string_view text);
  std::optional<size_t> Find(RuntimeAddress address) const;
  std::optional<Line> ParseFrame(absl::string_view text);
  bool ReadLabels(Scanner scanner, std::vector<Label>& labels);

  Conversion& conversion_;
  // In how many rows each location was the root and all that the comments left out.
  absl::flat_hash_map<LocationId, uint64_t> silent_roots_;
  std::optional<size_t> silent_leaves_;  // Known once the row has a comment.
  absl::Span<const LocationId> rest_;    // The frames that no comment has reached.
  RuntimeAddress last_address_;          // Of the last comment, if it named `last_location_`.
  LocationId last_location_ = 0;
  std::vector<Line> lines_;  // What comments have just given to that location.
};

}  // namespace profconv::legacy

#endif  // PROFCONV_CONVERTERS_LEGACY_NAMES_GO_COMMENTS_H_
