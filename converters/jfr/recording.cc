#include "converters/jfr/recording.h"

#include <algorithm>
#include <tuple>

#include "absl/container/inlined_vector.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "base/text.h"
#include "converters/named_code/named_code.h"
#include "profile/builder.h"
#include "profile/units.h"

namespace profconv::jfr {
namespace {

// What becomes of a Source.
struct Columns {
  absl::string_view events;  // For messages.
  absl::string_view weight;
  absl::string_view unit;
  absl::string_view count;  // Empty if the number of events says nothing.
  absl::string_view label;
};

constexpr absl::string_view kTime = "nanoseconds";
constexpr absl::string_view kSize = "bytes";
constexpr Columns kColumns[kSourceCount] = {
    {"jdk.CPUTimeSample", "cpu", kTime, "samples"},
    {"datadog.ExecutionSample", "cpu", kTime, "samples"},
    {"jdk.ExecutionSample", "cpu", kTime, "samples"},
    {"wall-clock", "wall", kTime, "wall_samples", "state"},
    {"jdk.ObjectAllocationSample", "alloc_space", kSize, "", "class"},
    {"datadog.ObjectSample", "alloc_space", kSize, "", "class"},
    {"TLAB", "alloc_space", kSize, "", "class"},
    {"live object", "inuse_space", kSize, "", "class"},
    {"jdk.JavaMonitorEnter", "delay", kTime, "contentions", "class"},
    {"jdk.ThreadPark", "park_delay", kTime, "parks", "class"},
    {"profiler.Malloc", "malloc_space", kSize},
};

size_t Index(Source source) { return static_cast<size_t>(source); }

bool IsSampledInTime(Source source) { return source <= Source::kWallSamples; }

// Older async-profiler writes wall-clock samples as jdk.ExecutionSample too. Beside CPU samples,
// they are the ones that have a thread state.
Source TrueSource(Source source, absl::string_view state, const Sampling& sampling) {
  const bool is_wall = source == Source::kExecutionSamples && sampling.has_wall &&
                       (!sampling.has_cpu || (!state.empty() && state != "default"));
  return is_wall ? Source::kWallSamples : source;
}

Amount WithPeriod(Amount amount, Source source, const Sampling& sampling) {
  if (amount.weight != 0 || !IsSampledInTime(source)) return amount;
  const int64_t period =
      source == Source::kWallSamples ? sampling.wall_period : sampling.cpu_period;
  return {amount.count, SaturatingMultiply(amount.count, period)};
}

void AddTo(Amount& sum, const Amount& more) {
  sum = {SaturatingAdd(sum.count, more.count), SaturatingAdd(sum.weight, more.weight)};
}

}  // namespace

void Recording::Describe(const ChunkHeader& header, const ChunkEvents& chunk) {
  const Settings& settings = chunk.settings;
  if (settings.pid) pid_ = settings.pid;
  if (command_.empty()) command_ = settings.command;
  if (header.start_nanos > 0) {
    start_nanos_ = std::min(start_nanos_, header.start_nanos);
    end_nanos_ = std::max(end_nanos_, SaturatingAdd(header.start_nanos, header.duration_nanos));
  }
  lost_samples_ = SaturatingAdd(lost_samples_, settings.lost_samples);
  lost_bytes_ = SaturatingAdd(lost_bytes_, settings.lost_bytes);
  for (const auto& [type, count] : chunk.left_out) left_out_[type] += count;
}

void Recording::Add(const ChunkHeader& header, const ChunkEvents& chunk) {
  Describe(header, chunk);
  Sampling& sampling = chunk.settings.is_from_jdk ? jdk_sampling_ : async_sampling_;
  if (chunk.settings.sampling) sampling = *chunk.settings.sampling;

  const std::vector<StackId> stacks = chunk.stacks.AddTo(builder_);
  absl::flat_hash_map<std::tuple<Source, uint32_t, uint32_t>, Row> labelled_rows;
  std::vector<std::pair<Source, uint32_t>> rows;  // Of each group.
  for (const ChunkEvents::Group& group : chunk.groups) {
    const std::string& detail = chunk.details[group.detail];
    const Source source = TrueSource(group.source, detail, sampling);
    const auto [labelled, is_new] = labelled_rows.try_emplace({source, group.thread, group.detail});
    Row& row = labelled->second;
    if (is_new) {
      Thread thread = chunk.threads[group.thread];
      thread.pid = pid_;
      const NamedLabel label = {kColumns[Index(source)].label, detail};
      const size_t label_count = label.key.empty() || label.text.empty() ? 0 : 1;
      row.labels = builder_.AddLabels(thread, {&label, label_count});
      if (!chunk.moments.empty()) row.thread = builder_.AddThread(thread);
    }
    row.stack = stacks[group.stack];

    Table& table = tables_[Index(source)];
    const uint32_t number =
        table.row_numbers.try_emplace({row.stack, row.labels}, table.rows.size()).first->second;
    if (number == table.rows.size()) table.rows.push_back(row);
    const Amount sum = WithPeriod(group.sum, source, sampling);
    AddTo(table.rows[number].sum, sum);
    AddTo(table.total, sum);
    if (sum.weight == 0) table.without_period = SaturatingAdd(table.without_period, sum.count);
    rows.emplace_back(source, number);
  }
  for (const ChunkEvents::Moment& moment : chunk.moments) {
    const auto [source, row] = rows[moment.group];
    tables_[Index(source)].moments.push_back(
        {moment.time, row, WithPeriod(moment.amount, source, sampling)});
  }
}

void Recording::AddSampleTypes(Source source, absl::string_view name, Diagnostics& diagnostics) {
  const Table& table = tables_[Index(source)];
  const Columns& columns = kColumns[Index(source)];
  Profile& profile = builder_.profile();
  const bool is_sampled = IsSampledInTime(source);
  std::optional<uint32_t> weight_type;
  std::optional<uint32_t> count_type;
  if (!is_sampled && !columns.count.empty()) {
    count_type = builder_.AddSampleType(columns.count, "count");
  }
  if (!is_sampled || table.total.weight > 0) {
    weight_type = builder_.AddSampleType(columns.weight, columns.unit);
  }
  if (is_sampled) count_type = builder_.AddSampleType(columns.count, "count");

  if (source == Source::kExecutionSamples && !async_sampling_.counter.empty()) {
    const std::string fact = absl::StrCat("samples are of ", Printable(async_sampling_.counter));
    profile.AddComment(fact);
    diagnostics.Note(absl::StrCat(name, ": its ", fact, ", not of CPU time"));
  } else if (is_sampled && table.without_period > 0) {
    const std::string message = absl::StrCat(
        name, ": does not state the period of ", Count(table.without_period, "sample"),
        ", so only ", columns.count, " counts them, and ", columns.weight, " does not");
    weight_type ? diagnostics.Warning(message) : diagnostics.Note(message);
  }
  if (is_sampled && weight_type == 0U && table.total.count > table.without_period) {
    profile.period_type = profile.sample_types[0];
    profile.period = table.total.weight / (table.total.count - table.without_period);
  }

  const auto values = [&](const Amount& amount) {
    absl::InlinedVector<TypedValue, 2> typed;
    if (weight_type) typed.push_back({*weight_type, amount.weight});
    if (count_type) typed.push_back({*count_type, amount.count});
    return typed;
  };
  // Samples come in the same order with a timeline and without.
  for (const Row& row : table.rows) {
    builder_.Add(row.stack, row.labels, values(table.moments.empty() ? row.sum : Amount()));
  }
  for (const ChunkEvents::Moment& moment : table.moments) {
    const Row& row = table.rows[moment.group];
    builder_.AddAt(moment.time, row.thread, row.stack, row.labels, values(moment.amount));
  }
}

void Recording::ReportLosses(absl::string_view name, Diagnostics& diagnostics) {
  const auto warn = [&](int64_t count, absl::string_view noun, absl::string_view rest) {
    if (count <= 0) return;
    const std::string loss = absl::StrCat("the JVM lost ", Count(count, noun), rest);
    builder_.profile().AddComment(loss);
    diagnostics.Warning(absl::StrCat(name, ": ", loss));
  };
  warn(lost_samples_, "CPU sample", "");
  warn(lost_bytes_, "byte", " of events");
}

absl::StatusOr<Profile> Recording::Finish(absl::string_view name, Diagnostics& diagnostics,
                                          bool keep_arguments) && {
  Profile& profile = builder_.profile();
  if (start_nanos_ <= end_nanos_) {
    profile.time_nanos = start_nanos_;
    profile.duration_nanos = end_nanos_ - start_nanos_;
  }
  const Columns* chosen = nullptr;
  for (size_t source = 0; source < kSourceCount; ++source) {
    const Columns& columns = kColumns[source];
    if (tables_[source].rows.empty()) continue;
    if (chosen != nullptr && chosen->weight == columns.weight) {
      diagnostics.Note(absl::StrCat(name, ": left out ", tables_[source].total.count, " ",
                                    columns.events, " events, since ", chosen->events,
                                    " measures the same"));
    } else {
      chosen = &columns;
      AddSampleTypes(static_cast<Source>(source), name, diagnostics);
    }
    tables_[source] = Table();
  }

  const std::string others = absl::StrJoin(left_out_, ", ", [](std::string* out, const auto& type) {
    absl::StrAppend(out, type.second, " ", type.first);
  });
  if (chosen == nullptr) {
    return BadInput(name, "has no events of CPU time, wall time, allocation or locks",
                    others.empty() ? "" : ", only ", others, "; record with settings=profile");
  }
  if (!others.empty()) {
    diagnostics.Note(absl::StrCat(name, ": left out the events of no sample type: ", others));
  }
  ReportLosses(name, diagnostics);
  ASSIGN_OR_RETURN(Profile result, FinishProfile(builder_, name));
  NameProgram(result, command_.empty() ? "java" : command_, keep_arguments);
  return result;
}

}  // namespace profconv::jfr
