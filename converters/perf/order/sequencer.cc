#include "converters/perf/order/sequencer.h"

#include <algorithm>
#include <utility>

namespace profconv::perf {
namespace {

// Large enough for equal stacks to meet in a run, and small enough to stay in a core's cache.
constexpr size_t kRunBytes = size_t{1} << 20;

}  // namespace

void Sequencer::AddSample(const Event& event, const Record& record, const BlockOwner& owner) {
  const char* bytes = record.bytes.data();
  uint64_t time = event.time_at != 0 ? Load<uint64_t>(bytes + event.time_at, event.order) : 0;
  if (time == 0) {
    time = latest_;  // Only its place in the file is known.
  } else if (time < kFirstFakeTime) {
    first_time_ = std::min(first_time_, time);
    last_time_ = std::max(last_time_, time);
    latest_ = std::max(latest_, time);
  }
  ++samples_;
  if (skipping_) return;

  SampleRun::Entry& entry = open_.entries.emplace_back();
  entry = {bytes, &event, time, kNoTask, kNoTask};
  if (event.tid_at != 0) {
    entry.pid = Load<uint32_t>(bytes + event.tid_at, event.order);
    entry.tid = Load<uint32_t>(bytes + event.tid_at + 4, event.order);
  }
  if (open_.owners.empty() || open_.owners.back() != owner) open_.owners.push_back(owner);
  open_.first_time = std::min(open_.first_time, time);
  if (time < kFirstFakeTime) open_.last_time = std::max(open_.last_time, time);
  open_.bytes += record.bytes.size();
  if (open_.bytes >= kRunBytes) {
    bytes_since_mark_ += open_.bytes;
    CloseRun();
    if (may_assume_rounds_ && bytes_since_mark_ > kMaxHeldBytes / 2) Mark();
    Advance();
  }
}

void Sequencer::AddChange(const Event& event, const Record& record) {
  Moment moment = snapshot_is_last_ ? Moment() : Moment{latest_, samples_};
  if (event.time_from_end != 0 && record.bytes.size() >= kRecordHeaderSize + event.time_from_end) {
    const auto time = Load<uint64_t>(record.bytes.end() - event.time_from_end, event.order);
    moment = {time < kFirstFakeTime ? time : 0, samples_};
  }
  latest_ = std::max(latest_, moment.time);
  changes_.push_back({moment, record.type, record.misc, std::string(record.bytes)});
}

void Sequencer::EndRound() {
  may_assume_rounds_ = may_assume_rounds_ && samples_ == 0;
  Mark();
}

void Sequencer::Mark() {
  bytes_since_mark_ = 0;
  if (skipping_ || !has_snapshot_ || known_until_ == UINT64_MAX) return;
  known_until_ = std::exchange(latest_at_mark_, latest_);
  Advance();
}

void Sequencer::BeginSnapshot() {
  if (std::exchange(has_snapshot_, true) || samples_ == 0) return;
  snapshot_is_last_ = true;
  machine_.ExpectFinalSnapshot();
}

void Sequencer::Finish() {
  CloseRun();
  known_until_ = UINT64_MAX;
  Advance();
}

void Sequencer::SkipSamples() {
  skipping_ = true;
  open_ = {};
  held_.clear();
  held_bytes_ = 0;
}

void Sequencer::ReplaySamples() {
  skipping_ = false;
  samples_ = 0;
  latest_ = 0;
}

void Sequencer::CloseRun() {
  const size_t size = open_.entries.size();
  if (size == 0) return;
  open_.samples_before = samples_ - size;
  held_bytes_ += open_.bytes;
  held_.push_back(std::exchange(open_, {}));
  open_.entries.reserve(size + size / 8);
}

void Sequencer::Advance() {
  if (!has_snapshot_ && known_until_ != UINT64_MAX) return;
  const auto is_due = [&](const Change& change) { return change.moment.time <= known_until_; };
  if (known_until_ != UINT64_MAX && (held_.empty() || held_.front().last_time > known_until_)) {
    // Nothing can be released, so the changes wait too, unless they are piling up.
    constexpr size_t kManyChanges = 1 << 14;
    if (changes_.size() < kManyChanges || !held_.empty()) return;
  }
  const auto due = std::stable_partition(changes_.begin(), changes_.end(), is_due);
  std::stable_sort(changes_.begin(), due,
                   [](const Change& a, const Change& b) { return a.moment < b.moment; });
  for (auto change = changes_.begin(); change != due; ++change) {
    machine_.Apply({change->type, change->misc, change->bytes}, change->moment);
  }
  changes_.erase(changes_.begin(), due);
  if (known_until_ == UINT64_MAX) machine_.Finish();

  while (!held_.empty() && held_.front().last_time <= known_until_) {
    has_released_ = true;
    held_bytes_ -= held_.front().bytes;
    release_(std::move(held_.front()));
    held_.pop_front();
  }
  if (known_until_ == UINT64_MAX || !has_released_) return;
  uint64_t horizon = std::min(known_until_, open_.first_time);
  for (const SampleRun& run : held_) horizon = std::min(horizon, run.first_time);
  machine_.ForgetBefore({horizon, 0});
}

}  // namespace profconv::perf
