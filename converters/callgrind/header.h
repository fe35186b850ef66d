#ifndef PROFCONV_CONVERTERS_CALLGRIND_HEADER_H_
#define PROFCONV_CONVERTERS_CALLGRIND_HEADER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace profconv::callgrind {

// Who wrote the file, which decides what a name holds besides the function.
enum class Producer { kValgrind, kXdebug, kProfconv, kOther };

// The key and value of a line "KEY: VALUE".
std::optional<std::pair<absl::string_view, absl::string_view>> SplitHeaderLine(
    absl::string_view line);

// What the lines "KEY: VALUE" have said so far. A file may have several parts, each with its own.
class Header {
 public:
  static constexpr size_t kMaxEvents = 256;
  static constexpr size_t kMaxPositions = 3;

  struct SampleType {
    std::string name;
    std::string unit;
    int64_t scale = 1;  // From the file's unit.
  };

  // An error names no place.
  absl::Status Add(absl::string_view key, absl::string_view value);

  // The first part's, in its order. A later part may have fewer, or in another order.
  const std::vector<std::string>& events() const { return events_; }
  SampleType TypeOf(size_t event) const;

  // For each column of costs, its event.
  const std::vector<size_t>& columns() const { return columns_; }

  // How many columns precede the costs, and which is the line: positions() if none is.
  size_t positions() const { return positions_; }
  size_t line_position() const { return line_position_; }

  Producer producer() const;

  // Callgrind ends each part with the line totals:.
  bool promises_totals() const;

  const std::string& command() const { return command_; }

  // If all the parts have the same.
  std::optional<int64_t> pid() const { return has_several_pids_ ? std::nullopt : pid_; }

 private:
  absl::Status SetEvents(const std::vector<absl::string_view>& names);

  std::vector<std::string> events_;
  std::vector<size_t> columns_;
  absl::flat_hash_map<std::string, std::string> long_names_;
  size_t positions_ = 1;
  size_t line_position_ = 0;
  std::string creator_;
  std::string command_;
  std::optional<int64_t> pid_;
  bool has_several_pids_ = false;
};

}  // namespace profconv::callgrind

#endif  // PROFCONV_CONVERTERS_CALLGRIND_HEADER_H_
