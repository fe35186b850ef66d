#include "converters/perf/aggregate/tally.h"

#include <algorithm>

#include "base/io/byte_reader.h"

namespace profconv::perf {
namespace {

const Event* CountedEvent(const Batch::Item& item) {
  return item.member != nullptr ? item.member : item.event;
}

// As far as a call chain reaches. Of a stack copy, unwinding reads only a little.
void PrefetchRecord(const Batch::Item& item) {
  constexpr size_t kLine = 64;
  constexpr size_t kLongestChain = 1152;
  Prefetch(item.record + kLine);
  const size_t size = Load<uint16_t>(item.record + 6, item.event->order);
  if (size > kLongestChain) return;
  for (size_t at = 2 * kLine; at < size; at += kLine) Prefetch(item.record + at);
}

}  // namespace

Tally Tallier::Run(const Batch& batch) {
  constexpr size_t kLookAhead = 8;
  Tally tally;
  tally.rows.reserve(sources_.size() + sources_.size() / 4);
  tally.stacks.reserve(last_stacks_size_ + last_stacks_size_ / 4);
  index_.Clear();
  sources_.clear();
  Sample sample;
  const Event* event = nullptr;
  bool may_repeat = false;
  for (size_t i = 0; i < batch.items.size(); ++i) {
    const Batch::Item& item = batch.items[i];
    if (i + 2 * kLookAhead < batch.items.size()) {
      Prefetch(batch.items[i + 2 * kLookAhead].record);
      PrefetchRecord(batch.items[i + kLookAhead]);
    }
    if (event != item.event) may_repeat = StackWalker::NeedsOnlyCallchain(*(event = item.event));
    if (!DecodeSample(*event, item.record, sample)) {
      ++tally.damaged_samples;
      continue;
    }
    if (item.is_packed_off_cpu) UnpackOffCpuSample(*event, sample);
    if (labeler_.number_count() > 0) {
      numbers_.clear();
      labeler_.AppendNumbers(sample, numbers_);
    }
    const uint32_t epoch = StackWalker::EpochOf(sample, *item.context);
    const size_t index = may_repeat ? FindRow(item, sample, epoch, tally) : tally.rows.size();
    if (index == tally.rows.size()) AddRow(item, sample, epoch, tally);
    ++tally.rows[index].samples;
    tally.rows[index].period += item.member != nullptr ? item.member_period : sample.period;
  }
  last_stacks_size_ = tally.stacks.size();
  tally.frames = walker_.TakeFrames();
  return tally;
}

void Tallier::AddRow(const Batch::Item& item, const Sample& sample, uint32_t epoch, Tally& tally) {
  walker_.Walk(*item.event, sample, *item.context, tally.stacks);
  tally.rows.emplace_back() = {
      item.event, CountedEvent(item), item.context, static_cast<uint32_t>(tally.stacks.size()), 0,
      0};
  tally.label_numbers.insert(tally.label_numbers.end(), numbers_.begin(), numbers_.end());
  sources_.emplace_back() = {sample.mode, epoch, sample.ip,
                             DwarfStacks::LinkRegisterOf(*item.event, sample), sample.callchain};
}

// One look-up for a whole call chain, as it was recorded, saves one for each of its frames.
[[gnu::always_inline]] inline uint32_t Tallier::FindRow(const Batch::Item& item,
                                                        const Sample& sample, uint32_t epoch,
                                                        const Tally& tally) {
  const Event* counted = CountedEvent(item);
  const uint64_t link = DwarfStacks::LinkRegisterOf(*item.event, sample);
  uint64_t hash = HashWord(reinterpret_cast<uintptr_t>(item.context) + counted->index,
                           sample.ip + (uint64_t{epoch} << 32) + (link << 16));
  for (const uint64_t number : numbers_) hash = HashWord(hash, number);
  hash = HashBytes(hash, sample.callchain.data(), sample.callchain.size());
  return index_.FindOrAdd(hash, tally.rows.size(), [&](uint32_t index) {
    const Tally::Row& row = tally.rows[index];
    const Source& source = sources_[index];
    return row.context == item.context && row.event == item.event && row.counted == counted &&
           source.ip == sample.ip && source.mode == sample.mode && source.epoch == epoch &&
           source.link_register == link && source.callchain == sample.callchain &&
           std::equal(numbers_.begin(), numbers_.end(),
                      tally.label_numbers.begin() + index * numbers_.size());
  });
}

}  // namespace profconv::perf
