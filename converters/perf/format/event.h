#ifndef PROFCONV_CONVERTERS_PERF_FORMAT_EVENT_H_
#define PROFCONV_CONVERTERS_PERF_FORMAT_EVENT_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "base/io/byte_reader.h"
#include "converters/perf/format/abi.h"

namespace profconv::perf {

// One perf_event_attr: what was counted, and how its records are laid out.
struct Event {
  // Bytes past the end of a short, old attribute count as zero.
  static Event Parse(absl::string_view attr, ByteOrder order);

  bool Has(uint64_t any_field) const { return (sample_type & any_field) != 0; }
  bool IsSoftware(SoftwareEvent which) const { return type == kTypeSoftware && config == which; }

  // The attribute with bits that may move a sample's fields in a way that we do not know, or empty.
  std::string UnknownLayout() const;

  uint32_t index = 0;  // In the recording.
  ByteOrder order = ByteOrder::kLittle;
  uint32_t type = 0;
  uint64_t config = 0;
  uint64_t period_or_frequency = 0;
  uint64_t sample_type = 0;
  uint64_t read_format = 0;
  uint64_t branch_options = 0;
  uint64_t user_registers = 0;  // Masks.
  uint64_t interrupt_registers = 0;
  bool inherit = false;
  bool exclude_user = false;
  bool exclude_kernel = false;
  bool by_frequency = false;
  bool sample_id_all = false;
  bool monotonic_clock = false;
  bool records_switches = false;
  bool excludes_user_chain = false;
  bool defers_callchain = false;
  bool writes_backward = false;  // As with --overwrite: a buffer is saved late, and newest first.

  // A sample starts with fields of fixed size. Their offsets in the record, or 0 if absent:
  uint8_t id_at = 0;
  uint8_t ip_at = 0;
  uint8_t tid_at = 0;
  uint8_t time_at = 0;
  uint8_t cpu_at = 0;
  uint8_t period_at = 0;
  uint8_t fixed_size = 0;

  // The kernel's other records end in some of the same fields. Distances from the end, or 0:
  uint8_t id_from_end = 0;
  uint8_t time_from_end = 0;

  // Empty until the recording gives it. Only the thread that reads records may use it.
  std::string name;
};

// The events of a recording. An event's address never changes.
class EventTable {
 public:
  // `ids` is the array of 64-bit ids under which the event's records come.
  void Add(absl::string_view attr, absl::string_view ids, ByteOrder order);
  void AddId(uint64_t id, const Event& event);

  size_t size() const { return events_.size(); }
  const Event& operator[](size_t index) const { return events_[index]; }
  Event& operator[](size_t index) { return events_[index]; }

  Event* FindById(uint64_t id);
  bool any_writes_backward() const { return any_writes_backward_; }

  // Null if the sample names no known event, or is too short for its fixed fields.
  const Event* OfSample(absl::string_view record) {
    const Event* event = events_.size() == 1 ? &events_.front() : OfSampleById(record);
    return event != nullptr && record.size() >= event->fixed_size ? event : nullptr;
  }

  // The event whose layout another record of the kernel's has. Null only if there is no event.
  const Event* OfSideRecord(absl::string_view record);

 private:
  const Event* OfSampleById(absl::string_view record);

  std::deque<Event> events_;
  absl::flat_hash_map<uint64_t, uint32_t> by_id_;
  std::pair<uint64_t, Event*> last_found_;  // Records come in long runs from one buffer.
  bool any_writes_backward_ = false;
};

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_FORMAT_EVENT_H_
