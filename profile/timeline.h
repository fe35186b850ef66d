#ifndef PROFCONV_PROFILE_TIMELINE_H_
#define PROFCONV_PROFILE_TIMELINE_H_

// When each part of a profile's samples happened, and on which thread.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "profile/value_table.h"

namespace profconv {

using ThreadId = uint32_t;
inline constexpr ThreadId kUnknownThread = 0;

// What an input says of a thread. Any of it may be missing.
struct Thread {
  std::optional<int64_t> pid;
  std::optional<int64_t> tid;
  std::string name;
  std::string process_name;
};

// A part of a timeline. Both ends belong to it, and either may be open.
struct TimeSpan {
  struct End {
    uint64_t nanos = 0;
    bool from_first_sample = false;  // Otherwise on the input's own clock.
  };
  std::optional<End> from;
  std::optional<End> to;

  bool is_everything() const { return !from && !to; }
};

// The events that a profile's samples are the sums of, at 24 bytes each. The samples hold the
// totals whether or not there is a timeline, so what needs no times can ignore it. What a sample
// has beyond the sum of its events, as after a merge with an input without times, has no time.
//
// In profile.proto each event is a sample with the label `timestamp_ns`.
class Timeline {
 public:
  struct Event {
    int64_t time = 0;     // In nanoseconds, on the input's own clock. It need not be since 1970.
    int64_t weight = 0;   // The largest of its values. Read them with value or ForEachValue.
    uint32_t sample = 0;  // An index into the profile's samples.
    uint32_t track = 0;   // Holds its thread and its other values, which many events share.
  };

  bool empty() const { return events_.empty(); }

  // In time order in every profile that the library gives. Whoever adds events calls Sort after.
  const std::vector<Event>& events() const { return events_; }

  // The first is kUnknownThread. Some may have no events.
  const std::vector<Thread>& threads() const { return threads_; }
  ThreadId thread(const Event& event) const { return tracks_[event.track].thread; }

  int64_t value(const Event& event, size_t type) const;

  // Calls `visit(type, value)` for each of an event's values that is not zero, in no set order.
  template <typename Visit>
  void ForEachValue(const Event& event, const Visit& visit) const {
    const Track& track = tracks_[event.track];
    for (const TypedValue& other : track.others) visit(size_t{other.type}, other.value);
    visit(size_t{track.weight_type}, event.weight);
  }

  // Equal threads get one id.
  ThreadId AddThread(const Thread& thread);

  // Records an event, unless all its values are zero. The caller adds them to the sample too.
  void Add(int64_t time, size_t sample, ThreadId thread, absl::Span<const TypedValue> values);

  // Events of one time keep their order.
  void Sort();

  // Renumbers the sample types, of which `types` lists the old numbers, and drops the events that
  // have no value left.
  void SelectTypes(absl::Span<const size_t> types);

 private:
  struct Track {
    ThreadId thread = kUnknownThread;
    uint32_t weight_type = 0;
    std::vector<TypedValue> others;
  };

  std::vector<Event> events_;
  std::vector<Thread> threads_ = {Thread()};
  std::vector<Track> tracks_;
  absl::flat_hash_map<std::string, ThreadId> thread_ids_;
  absl::flat_hash_map<std::vector<int64_t>, uint32_t> track_ids_;
  std::vector<int64_t> key_;  // Scratch, kept for its memory.
};

}  // namespace profconv

#endif  // PROFCONV_PROFILE_TIMELINE_H_
