#ifndef PROFCONV_CONVERTERS_FIREFOX_DOCUMENT_H_
#define PROFCONV_CONVERTERS_FIREFOX_DOCUMENT_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "base/input.h"
#include "base/json/reader.h"
#include "converters/reader.h"

namespace profconv::firefox {

// A profile of either of the Firefox Profiler's formats, as its columns. No index is checked yet,
// and columns may be shorter than their table.

inline constexpr int64_t kNone = -1;  // For null in a column of indices.

using Indices = std::vector<int32_t>;

// A table of the Gecko format: rows, and the position of each column in them.
struct Rows {
  size_t size() const { return ends.size(); }
  // With NaN for what is no number. Empty if the table lacks the column.
  std::vector<double> Column(absl::string_view name) const;

  absl::flat_hash_map<std::string, int32_t> schema;
  std::vector<double> cells;
  std::vector<size_t> ends;
};

// What stacks are made of. It is a thread's own or, in later versions, shared.
struct Tables {
  std::vector<std::string> strings;
  Indices stack_frame;
  Indices stack_prefix;
  Indices stack_prefix_offset;
  Indices frame_function;
  Indices frame_library;
  Indices frame_depth;  // Of inlining.
  Indices frame_line;
  Indices frame_column;
  std::vector<int64_t> frame_address;
  Indices function_name;
  Indices function_resource;
  Indices function_file;
  Indices function_source;
  Indices function_line;
  Indices resource_library;
  Indices source_file;
  Rows stack_rows;
  Rows frame_rows;
};

struct Samples {
  Indices stack;
  std::vector<double> time;
  std::vector<double> time_delta;
  std::vector<double> weight;
  std::vector<double> cpu_delta;
  std::string weight_type;
  Rows rows;
};

struct Library {
  std::string name;
  std::string path;
  std::string code_id;
  std::string breakpad_id;
  uint64_t start = 0;  // These three are the Gecko format's.
  uint64_t end = 0;
  uint64_t offset = 0;
};

struct ThreadData {
  std::string name;
  std::string process_name;
  std::string pid;
  std::string tid;
  std::vector<Library> libraries;  // Before version 41.
  Tables tables;
  Samples samples;
  Samples native_allocations;
  Samples js_allocations;
};

// A processed profile is one of these. A Gecko profile has one for each process.
struct Process {
  int64_t version = 0;  // Of the processed format.
  double start_time = 0;
  double interval = 0;
  std::string cpu_unit;
  std::vector<Library> libraries;
  Tables shared;
  std::vector<ThreadData> threads;
};

// Gives the processes that have threads, the outermost first.
absl::StatusOr<std::vector<Process>> ReadDocument(Input& input, const ReadOptions& options);

}  // namespace profconv::firefox

#endif  // PROFCONV_CONVERTERS_FIREFOX_DOCUMENT_H_
