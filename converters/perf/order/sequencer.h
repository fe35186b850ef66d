#ifndef PROFCONV_CONVERTERS_PERF_ORDER_SEQUENCER_H_
#define PROFCONV_CONVERTERS_PERF_ORDER_SEQUENCER_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "converters/perf/format/event.h"
#include "converters/perf/format/record_stream.h"
#include "converters/perf/machine/history.h"
#include "converters/perf/machine/machine.h"

namespace profconv::perf {

// Consecutive samples of a recording, not yet decoded.
struct SampleRun {
  struct Entry {
    const char* record;
    const Event* event;
    uint64_t time;
    uint32_t pid;
    uint32_t tid;
  };

  std::vector<Entry> entries;
  std::vector<BlockOwner> owners;  // Of the records.
  uint64_t samples_before = 0;
  uint64_t first_time = UINT64_MAX;
  uint64_t last_time = 0;
  size_t bytes = 0;
};

// Holds samples back until the machine has seen every change that precedes them.
//
// perf drains one CPU's buffer after another, and marks the end of each round. A record can be
// older than one from the round before, but not older than one from the round before that. So at
// each mark, all is known up to the latest time that had been seen at the previous mark.
class Sequencer {
 public:
  Sequencer(Machine& machine, std::function<void(SampleRun)> release)
      : machine_(machine), release_(std::move(release)) {}

  void AddSample(const Event& event, const Record& record, const BlockOwner& owner);
  void AddChange(const Event& event, const Record& record);
  void EndRound();

  // Says that perf's account of what already runs begins here. Nothing is released before that:
  // with --overwrite or --tail-synthesize it follows the samples, and still holds for them.
  void BeginSnapshot();
  bool has_snapshot() const { return has_snapshot_; }

  // Applies and releases all that is left.
  void Finish();

  // Some recordings have no rounds, and would be held whole. Where they can be read twice, they
  // are: once IsStarved, call SkipSamples; after Finish, call ReplaySamples and give the samples
  // again.
  bool IsStarved() const { return held_bytes_ > kMaxHeldBytes && !has_released_; }
  void SkipSamples();
  void ReplaySamples();

  // A stream cannot be read twice. `perf inject` writes its records in order, but all marks first.
  // So where no mark comes among the samples, a span far longer than any round is taken for one.
  void AssumeRoundsIfNone() { may_assume_rounds_ = true; }

  uint64_t sample_count() const { return samples_; }

  // Of the samples so far, those with a real time. UINT64_MAX and 0 if there are none.
  uint64_t first_time() const { return first_time_; }
  uint64_t last_time() const { return last_time_; }

 private:
  static constexpr size_t kMaxHeldBytes = size_t{48} << 20;

  struct Change {
    Moment moment;
    uint32_t type;
    uint16_t misc;
    std::string bytes;
  };

  void Mark();
  void CloseRun();
  void Advance();

  Machine& machine_;
  std::function<void(SampleRun)> release_;
  std::vector<Change> changes_;
  SampleRun open_;
  std::deque<SampleRun> held_;
  size_t held_bytes_ = 0;
  bool has_released_ = false;
  bool skipping_ = false;
  bool may_assume_rounds_ = false;
  size_t bytes_since_mark_ = 0;
  bool has_snapshot_ = false;
  bool snapshot_is_last_ = false;

  uint64_t samples_ = 0;
  uint64_t latest_ = 0;          // The latest time seen,
  uint64_t latest_at_mark_ = 0;  // as of the last mark,
  uint64_t known_until_ = 0;     // and as of the one before.
  uint64_t first_time_ = UINT64_MAX;
  uint64_t last_time_ = 0;
};

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_ORDER_SEQUENCER_H_
