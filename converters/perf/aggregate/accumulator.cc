#include "converters/perf/aggregate/accumulator.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"

namespace profconv::perf {
namespace {

int64_t AsValue(uint64_t number) {
  return static_cast<int64_t>(std::min<uint64_t>(number, INT64_MAX));
}

Thread ThreadOf(const Context& context) {
  Thread thread;
  if (context.pid != kNoTask) thread.pid = context.pid;
  if (context.tid != kNoTask) thread.tid = context.tid;
  thread.name = context.thread_comm;
  thread.process_name = context.process.comm;
  return thread;
}

}  // namespace

void Tallies::SpellStacks() {
  for (uint32_t& frame : counts.stacks) frame = locations[frame];
  keys.reserve(counts.rows.size());
  size_t begin = 0;
  for (const StackCounts::Row& row : counts.rows) {
    const absl::Span<const LocationId> stack(counts.stacks.data() + begin, row.stack_end - begin);
    keys.emplace_back() = {stack, ProfileBuilder::HashStack(stack)};
    begin = row.stack_end;
  }
}

void Accumulator::AddSamples(Tallies& tallies) {
  constexpr size_t kLookAhead = 16;
  const SampleBatch& batch = tallies.batch;
  const StackCounts& counts = tallies.counts;
  damaged_samples_ += counts.damaged_samples;
  AddLabels(tallies);
  builder_.FindOrAddSamples(tallies.keys, samples_);
  SampleTable& table = builder_.profile().samples;
  uint64_t context_samples = 0;
  for (size_t i = 0; i < counts.rows.size(); ++i) {
    const StackCounts::Row& row = counts.rows[i];
    if (const size_t ahead = i + kLookAhead; ahead < samples_.size()) {
      Prefetch(&table.mutable_value(samples_[ahead], TotalOf(*counts.rows[ahead].counted).column));
    }
    context_samples += row.samples;
    if (i + 1 == counts.rows.size() || row.context != counts.rows[i + 1].context) {
      location_maker_.CountSamples(row.context->process.program, std::exchange(context_samples, 0));
    }
    EventTotal& total = TotalOf(*row.counted);
    total.samples += row.samples;
    builder_.AddValue(samples_[i], total.column, AsValue(row.samples));
    builder_.AddValue(samples_[i], total.column + 1, AsValue(row.period));
  }
  AddToTimeline(counts);
  for (const StackCounts::Occurrence& departure : counts.departures) {
    const Context& context = *counts.rows[departure.row].context;
    std::optional<ThreadId> thread;
    if (batch.needs_times) thread = builder_.profile().timeline.AddThread(ThreadOf(context));
    waits_.AddDeparture(context.tid, departure.time,
                        {samples_[departure.row], thread, batch.kept_until});
  }
  waits_.AddSwitches(batch.switches);
}

void Accumulator::AddToTimeline(const StackCounts& counts) {
  Timeline& timeline = builder_.profile().timeline;
  absl::flat_hash_map<const Context*, ThreadId> threads;
  const Context* context = nullptr;
  ThreadId thread = kUnknownThread;
  for (const StackCounts::Occurrence& occurrence : counts.occurrences) {
    const StackCounts::Row& row = counts.rows[occurrence.row];
    if (std::exchange(context, row.context) != row.context) {
      const auto [entry, is_new] = threads.try_emplace(context);
      if (is_new) entry->second = timeline.AddThread(ThreadOf(*context));
      thread = entry->second;
    }
    const auto column = static_cast<uint32_t>(totals_[row.counted->index].column);
    timeline.Add(AsValue(occurrence.time), samples_[occurrence.row], thread,
                 {{column, 1}, {column + 1, AsValue(occurrence.period)}});
  }
}

void Accumulator::AddLabels(Tallies& tallies) {
  const StackCounts& counts = tallies.counts;
  const size_t number_count = labeler_.number_count();
  const Context* context = nullptr;
  LabelSetId labels = kNoLabels;
  for (size_t i = 0; i < counts.rows.size(); ++i) {
    const StackCounts::Row& row = counts.rows[i];
    if (std::exchange(context, row.context) != row.context || number_count > 0) {
      labeler_.MakeLabels(*row.event, *row.context,
                          {counts.label_numbers.data() + i * number_count, number_count},
                          builder_.profile().strings, labels_);
      labels = builder_.AddLabelSet(labels_);
    }
    tallies.keys[i].labels = labels;
  }
}

EventTotal& Accumulator::TotalOf(const Event& event) {
  if (event.index >= totals_.size()) totals_.resize(event.index + 1);
  EventTotal& total = totals_[event.index];
  if (total.column == SIZE_MAX) {
    SampleTable& table = builder_.profile().samples;
    total.column = table.width();
    table.Widen(total.column + 2);
  }
  return total;
}

}  // namespace profconv::perf
