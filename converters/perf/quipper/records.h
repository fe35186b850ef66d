#ifndef PROFCONV_CONVERTERS_PERF_QUIPPER_RECORDS_H_
#define PROFCONV_CONVERTERS_PERF_QUIPPER_RECORDS_H_

#include <cstdint>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "converters/perf/format/abi.h"
#include "converters/perf/quipper/fields.h"

namespace profconv::quipper {

// Turns the parts of a PerfDataProto back into the records of `perf record -o -`. The field numbers
// are those of src/quipper/perf_data.proto in google/perf_data_converter.
class RecordWriter {
 public:
  RecordWriter();

  // All of these come before the first event.
  void AddAttr(const Fields& file_attr, absl::string_view name);
  void AddBuildId(const Fields& build_id);
  void AddMetadata(const Fields& strings);

  void AddEvent(const Fields& event);

  // What is written so far. The caller may empty it.
  std::string& bytes() { return bytes_; }
  // Records that were past perf's limit of 64 KiB.
  uint64_t too_large() const { return too_large_; }

 private:
  struct Layout {
    uint64_t fields = 0;
    uint64_t read_format = 0;
    uint64_t id = 0;
    bool has_trailer = false;
  };

  template <typename T>
  void Put(uint64_t value);
  void PutPair(uint64_t first, uint64_t second);
  void PutText(absl::string_view text);
  void PutCountedText(absl::string_view text);
  void Begin(uint64_t type, uint64_t misc = 0);
  void End();
  void PutCounters(const Fields& read, uint64_t format);
  void PutSample(const Fields& sample);
  void PutMap(const Fields& map, bool has_inode);
  void PutTrailer(const Fields& info, uint64_t time);

  std::string bytes_;
  size_t record_start_ = 0;
  uint64_t too_large_ = 0;
  size_t attr_count_ = 0;
  Layout first_;
  absl::flat_hash_map<uint64_t, Layout> layouts_;  // By event ID.
};

}  // namespace profconv::quipper

#endif  // PROFCONV_CONVERTERS_PERF_QUIPPER_RECORDS_H_
