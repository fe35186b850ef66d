#ifndef PROFCONV_CONVERTERS_JFR_RECORDING_H_
#define PROFCONV_CONVERTERS_JFR_RECORDING_H_

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/diagnostics.h"
#include "converters/jfr/chunk.h"
#include "converters/jfr/events.h"
#include "converters/jfr/settings.h"
#include "profile/named_builder.h"

namespace profconv::jfr {

// Gathers the chunks' events, in the chunks' order, and makes the profile. Only the end tells which
// sources count: two that measure the same thing would count it twice.
class Recording {
 public:
  void Add(const ChunkHeader& header, const ChunkEvents& chunk);

  // `name` is the input's, for messages.
  absl::StatusOr<Profile> Finish(absl::string_view name, Diagnostics& diagnostics,
                                 bool keep_arguments) &&;

 private:
  struct Row {
    StackId stack = kEmptyStack;
    LabelSetId labels = kNoLabels;
    ThreadId thread = kUnknownThread;  // Only with a timeline.
    Amount sum;
  };
  struct Table {
    std::vector<Row> rows;
    absl::flat_hash_map<std::pair<StackId, LabelSetId>, uint32_t> row_numbers;
    std::vector<ChunkEvents::Moment> moments;  // Whose groups are rows. With them, `sum` is unused.
    Amount total;
    int64_t without_period = 0;  // Samples.
  };

  void Describe(const ChunkHeader& header, const ChunkEvents& chunk);
  void AddSampleTypes(Source source, absl::string_view name, Diagnostics& diagnostics);
  void ReportLosses(absl::string_view name, Diagnostics& diagnostics);

  NamedBuilder builder_;
  std::array<Table, kSourceCount> tables_;
  // A file may mix the chunks of both writers.
  Sampling jdk_sampling_;
  Sampling async_sampling_;
  std::optional<int64_t> pid_;
  std::string command_;
  int64_t start_nanos_ = INT64_MAX;
  int64_t end_nanos_ = 0;
  int64_t lost_samples_ = 0;
  int64_t lost_bytes_ = 0;
  std::map<std::string, uint64_t> left_out_;
};

}  // namespace profconv::jfr

#endif  // PROFCONV_CONVERTERS_JFR_RECORDING_H_
