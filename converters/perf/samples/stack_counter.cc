#include "converters/perf/samples/stack_counter.h"

#include <algorithm>

#include "base/io/byte_reader.h"

namespace profconv::perf {
namespace {

const Event* CountedEvent(const SampleBatch::Item& item) {
  return item.member != nullptr ? item.member : item.event;
}

// As far as a call chain reaches, or the first frames of a stack copy, and the fields after that.
void PrefetchRecord(const SampleBatch::Item& item) {
  constexpr size_t kLine = 64;
  constexpr size_t kLongestChain = 1152;
  const size_t size = Load<uint16_t>(item.record + 6, item.event->order);
  for (size_t at = kLine; at < std::min(size, kLongestChain); at += kLine)
    Prefetch(item.record + at);
  Prefetch(item.record + size - 1);
}

}  // namespace

StackCounts StackCounter::Run(const SampleBatch& batch) {
  constexpr size_t kLookAhead = 8;
  StackCounts counts;
  counts.rows.reserve(sources_.size() + sources_.size() / 4);
  counts.stacks.reserve(last_stacks_size_ + last_stacks_size_ / 4);
  if (batch.needs_times) counts.occurrences.reserve(batch.items.size());
  index_.Clear();
  sources_.clear();
  Sample sample;
  const Event* event = nullptr;
  bool may_repeat = false;
  for (size_t i = 0; i < batch.items.size(); ++i) {
    const SampleBatch::Item& item = batch.items[i];
    if (i + 2 * kLookAhead < batch.items.size()) {
      Prefetch(batch.items[i + 2 * kLookAhead].record);
      PrefetchRecord(batch.items[i + kLookAhead]);
    }
    if (event != item.event) may_repeat = StackWalker::NeedsOnlyCallchain(*(event = item.event));
    if (!DecodeSample(*event, item.record, sample)) {
      ++counts.damaged_samples;
      continue;
    }
    if (item.is_packed_off_cpu) {
      UnpackOffCpuSample(*event, sample);
      sample.pid = item.context->pid;
      sample.tid = item.context->tid;
    }
    if (labeler_.number_count() > 0) {
      numbers_.clear();
      labeler_.AppendNumbers(sample, numbers_);
    }
    const uint32_t epoch = StackWalker::EpochOf(sample, *item.context);
    const size_t index = may_repeat ? FindRow(item, sample, epoch, counts) : counts.rows.size();
    if (index == counts.rows.size()) AddRow(item, sample, epoch, counts);
    const uint64_t period = item.member != nullptr ? item.member_period : sample.period;
    ++counts.rows[index].samples;
    counts.rows[index].period += period;
    if (item.is_switch) counts.departures.push_back({sample.time, 0, static_cast<uint32_t>(index)});
    if (batch.needs_times && event->time_at != 0 && sample.time <= INT64_MAX) {
      counts.occurrences.push_back({sample.time, period, static_cast<uint32_t>(index)});
    }
  }
  last_stacks_size_ = counts.stacks.size();
  counts.addresses = walker_.TakeAddresses();
  return counts;
}

void StackCounter::AddRow(const SampleBatch::Item& item, const Sample& sample, uint32_t epoch,
                          StackCounts& counts) {
  walker_.Walk(*item.event, sample, *item.context, counts.stacks);
  counts.rows.emplace_back() = {
      item.event, CountedEvent(item), item.context, static_cast<uint32_t>(counts.stacks.size()), 0,
      0};
  counts.label_numbers.insert(counts.label_numbers.end(), numbers_.begin(), numbers_.end());
  sources_.emplace_back() = {sample.mode, epoch, sample.ip,
                             DwarfStacks::LinkRegisterOf(*item.event, sample), sample.callchain};
}

// One look-up for a whole call chain, as it was recorded, saves one for each of its frames.
[[gnu::always_inline]] inline uint32_t StackCounter::FindRow(const SampleBatch::Item& item,
                                                             const Sample& sample, uint32_t epoch,
                                                             const StackCounts& counts) {
  const Event* counted = CountedEvent(item);
  const uint64_t link = DwarfStacks::LinkRegisterOf(*item.event, sample);
  uint64_t hash = HashWord(reinterpret_cast<uintptr_t>(item.context) + counted->index,
                           sample.ip + (uint64_t{epoch} << 32) + (link << 16));
  for (const uint64_t number : numbers_) hash = HashWord(hash, number);
  hash = HashBytes(hash, sample.callchain.data(), sample.callchain.size());
  return index_.FindOrAdd(hash, counts.rows.size(), [&](uint32_t index) {
    const StackCounts::Row& row = counts.rows[index];
    const Source& source = sources_[index];
    return row.context == item.context && row.event == item.event && row.counted == counted &&
           source.ip == sample.ip && source.mode == sample.mode && source.epoch == epoch &&
           source.link_register == link && source.callchain == sample.callchain &&
           std::equal(numbers_.begin(), numbers_.end(),
                      counts.label_numbers.begin() + index * numbers_.size());
  });
}

}  // namespace profconv::perf
