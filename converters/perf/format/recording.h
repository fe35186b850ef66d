#ifndef PROFCONV_CONVERTERS_PERF_FORMAT_RECORDING_H_
#define PROFCONV_CONVERTERS_PERF_FORMAT_RECORDING_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/input.h"
#include "converters/perf/format/header.h"
#include "converters/perf/format/record_stream.h"

namespace profconv::perf {

// Each stack has two values for each event. A kernel has a few thousand tracepoints.
inline constexpr size_t kMaxEvents = 16384;

inline constexpr absl::string_view kOldMagic = "PERFFILE";  // Before 2010.

// Nothing unless the bytes start as a recording does.
std::optional<ByteOrder> ByteOrderOfMagic(absl::string_view start);

// Opens a file of a recording's directory. Unlike a path that the user gave, it must not be a FIFO.
absl::StatusOr<Input> OpenMember(const std::string& path);

// The container of a recording: one file, a pipe-mode stream, or a directory with a file for each
// of perf's threads.
class Recording {
 public:
  // One file's records.
  struct Part {
    Input* input;
    absl::string_view records;  // Unless the part is a stream.
    uint64_t offset = 0;
    std::string damage;  // "is cut short at byte 123", if the file's layout already shows it.
  };

  // Reads all but the records. `input` must outlive this object.
  absl::Status Open(Input& input);

  Header& header() { return header_; }
  const std::vector<Part>& parts() const { return parts_; }

  // Unless is_stream(), a part may be read more than once.
  RecordStream Read(const Part& part) const;
  bool is_stream() const { return is_stream_; }

  // Whether header() already has what the records say of the recording.
  bool has_read_ahead() const { return has_read_ahead_; }

  // Of all records, or 0 if unknown.
  uint64_t size() const;

 private:
  absl::Status OpenFirstFile(Input& input);
  absl::Status ReadSections(Input& input);
  absl::Status ReadAhead(Part& part);
  absl::Status OpenMembers(const std::string& folder);

  Header header_;
  bool is_stream_ = false;
  bool has_read_ahead_ = false;
  std::deque<Input> members_;
  std::vector<Part> parts_;
};

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_FORMAT_RECORDING_H_
