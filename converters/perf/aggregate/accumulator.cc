#include "converters/perf/aggregate/accumulator.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace profconv::perf {

void Accumulator::Add(const StackCounts& counts) {
  constexpr size_t kLookAhead = 16;
  damaged_samples_ += counts.damaged_samples;
  PrepareStacks(counts);
  builder_.FindOrAddSamples(keys_, samples_);
  uint64_t context_samples = 0;
  for (size_t i = 0; i < counts.rows.size(); ++i) {
    const StackCounts::Row& row = counts.rows[i];
    if (i + kLookAhead < samples_.size()) {
      Prefetch(builder_.profile().samples.values(samples_[i + kLookAhead]).data());
    }
    context_samples += row.samples;
    if (i + 1 == counts.rows.size() || row.context != counts.rows[i + 1].context) {
      location_maker_.CountSamples(row.context->process.program, std::exchange(context_samples, 0));
    }
    EventTotal& total = TotalOf(*row.counted);
    total.samples += row.samples;
    int64_t* values = &builder_.profile().samples.mutable_values(samples_[i])[total.column];
    values[0] += static_cast<int64_t>(row.samples);
    values[1] = SaturatingAdd(values[1], std::min<uint64_t>(row.period, INT64_MAX));
  }
}

void Accumulator::PrepareStacks(const StackCounts& counts) {
  location_maker_.Locate(counts.addresses, locations_);
  stacks_.resize(counts.stacks.size());
  std::transform(counts.stacks.begin(), counts.stacks.end(), stacks_.begin(),
                 [locations = locations_.data()](uint32_t frame) { return locations[frame]; });
  keys_.clear();
  const size_t number_count = labeler_.number_count();
  const Context* context = nullptr;
  LabelSetId labels = kNoLabels;
  size_t begin = 0;
  for (const StackCounts::Row& row : counts.rows) {
    if (std::exchange(context, row.context) != row.context || number_count > 0) {
      labeler_.MakeLabels(*row.event, *row.context,
                          {counts.label_numbers.data() + keys_.size() * number_count, number_count},
                          builder_.profile().strings, labels_);
      labels = builder_.AddLabelSet(labels_);
    }
    keys_.emplace_back() = {{stacks_.data() + begin, row.stack_end - begin}, labels};
    begin = row.stack_end;
  }
}

EventTotal& Accumulator::TotalOf(const Event& event) {
  if (event.index >= totals_.size()) totals_.resize(event.index + 1);
  EventTotal& total = totals_[event.index];
  if (total.column == SIZE_MAX) {
    SampleTable& samples = builder_.profile().samples;
    total.column = std::exchange(used_columns_, used_columns_ + 2);
    if (used_columns_ <= samples.width()) return total;
    // Widening copies every value, so with many events it leaves room for more.
    std::vector<size_t> columns(used_columns_ + used_columns_ / 8 * 2);
    std::iota(columns.begin(), columns.end(), 0);
    samples.SelectColumns(columns);
  }
  return total;
}

}  // namespace profconv::perf
