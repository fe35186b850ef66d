#include "converters/firefox/firefox.h"

#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "base/json/numbers.h"
#include "base/status.h"
#include "base/text.h"
#include "converters/firefox/stacks.h"
#include "converters/named_code/named_code.h"
#include "profile/builder.h"
#include "profile/mapping_traits.h"

namespace profconv {
namespace firefox {
namespace {

constexpr int64_t kMillisecond = 1'000'000;
constexpr int64_t kNewestVersion = 70;

struct Measure {
  absl::string_view type;
  absl::string_view unit;
  int64_t factor = 1;
};

Measure MeasureOfWeights(absl::string_view type) {
  if (type == "tracing-ms") return {"time", "nanoseconds", kMillisecond};
  return type == "bytes" ? Measure{"space", "bytes"} : Measure{"samples", "count"};
}

Measure MeasureOfCpu(absl::string_view unit) {
  if (unit == "variable CPU cycles") return {"cycles", "count"};
  return {"cpu", "nanoseconds", unit == "ns" ? 1 : 1000};
}

// "19980.1" is the second thread or process to have that number.
std::optional<int64_t> ParseId(absl::string_view text) {
  int64_t id = 0;
  return absl::SimpleAtoi(text.substr(0, text.find('.')), &id) ? std::optional(id) : std::nullopt;
}

double Cell(const std::vector<double>& column, size_t row, double otherwise) {
  return row < column.size() && std::isfinite(column[row]) ? column[row] : otherwise;
}

void RowsToColumns(Samples& samples) {
  if (samples.rows.size() == 0) return;
  samples.stack.clear();
  for (const double cell : samples.rows.Column("stack")) samples.stack.push_back(IndexOf(cell));
  samples.time = samples.rows.Column("time");
  samples.weight = samples.rows.Column("weight");
  samples.cpu_delta = samples.rows.Column("threadCPUDelta");
}

// The messages of its errors name no input.
class Conversion {
 public:
  explicit Conversion(const ReadOptions& options) : options_(options) {}

  absl::Status Add(Process& process) {
    Profile& profile = builder_.profile();
    start_ = json::Scaled(process.start_time, kMillisecond);
    if (start_ > 0 && (profile.time_nanos == 0 || start_ < profile.time_nanos))
      profile.time_nanos = start_;
    if (profile.period == 0 && process.interval > 0) {
      profile.period = json::Scaled(process.interval, kMillisecond);
      profile.period_type = {profile.strings.Intern("wall"), profile.strings.Intern("nanoseconds")};
    }
    if (!process.cpu_unit.empty()) cpu_ = MeasureOfCpu(process.cpu_unit);
    ASSIGN_OR_RETURN(const std::vector<StackId> shared,
                     maker_.OfProcessed(process.shared, process.shared, process.libraries));
    for (ThreadData& thread : process.threads) {
      const std::vector<Library>& libraries =
          thread.libraries.empty() ? process.libraries : thread.libraries;
      ASSIGN_OR_RETURN(const std::vector<StackId> own,
                       thread.tables.stack_rows.size() != 0
                           ? maker_.OfGecko(thread.tables, libraries)
                           : maker_.OfProcessed(thread.tables, process.shared, libraries));
      const std::vector<StackId>& stacks = own.empty() ? shared : own;
      const Thread who = {ParseId(thread.pid), ParseId(thread.tid), thread.name,
                          thread.process_name};
      RETURN_IF_ERROR(AddSamples(thread.samples, stacks, who, false));
      RETURN_IF_ERROR(AddSamples(thread.native_allocations, stacks, who, true));
      RETURN_IF_ERROR(AddSamples(thread.js_allocations, stacks, who, true));
      thread = {};
    }
    return absl::OkStatus();
  }

  NamedBuilder& Finish() {
    if (builder_.profile().sample_types.empty()) TypeOf(MeasureOfWeights(""));
    return builder_;
  }

  uint64_t without_stack() const { return without_stack_; }

 private:
  uint32_t TypeOf(const Measure& measure) {
    const std::optional<size_t> type = builder_.profile().FindSampleType(measure.type);
    return type ? *type : builder_.AddSampleType(measure.type, measure.unit);
  }

  absl::Status AddSamples(Samples& samples, const std::vector<StackId>& stacks,
                          const Thread& thread, bool are_allocations) {
    RowsToColumns(samples);
    if (samples.stack.empty()) return absl::OkStatus();
    const Measure measure =
        are_allocations ? Measure{"alloc_space", "bytes"} : MeasureOfWeights(samples.weight_type);
    const uint32_t type = TypeOf(measure);
    const NamedLabel process = {"comm", thread.process_name};
    const LabelSetId labels =
        builder_.AddLabels(thread, {&process, process.text.empty() ? 0U : 1U});
    const bool has_times =
        options_.timeline && (!samples.time.empty() || !samples.time_delta.empty());
    const ThreadId id = has_times ? builder_.AddThread(thread) : kUnknownThread;
    std::optional<uint32_t> cpu_type;
    int64_t time = 0;
    for (size_t row = 0; row < samples.stack.size(); ++row) {
      time = samples.time.empty()
                 ? SaturatingAdd(time, json::Scaled(Cell(samples.time_delta, row, 0), kMillisecond))
                 : json::Scaled(Cell(samples.time, row, 0), kMillisecond);
      const int32_t stack = samples.stack[row];
      const int64_t weight = json::Scaled(Cell(samples.weight, row, 1), measure.factor);
      if (are_allocations && weight < 0) continue;  // It was freed.
      if (stack == kNone) {
        ++without_stack_;
        continue;
      }
      if (static_cast<size_t>(stack) >= stacks.size())
        return absl::InvalidArgumentError(
            absl::StrCat("a sample refers to stack ", stack, " of ", stacks.size()));
      const int64_t cpu = json::Scaled(Cell(samples.cpu_delta, row, 0), cpu_.factor);
      if (cpu != 0 && !cpu_type) cpu_type = TypeOf(cpu_);
      const TypedValue both[] = {{type, weight}, {cpu_type.value_or(0), cpu}};
      const absl::Span<const TypedValue> values(both, cpu == 0 ? 1 : 2);
      if (has_times) {
        builder_.AddAt(SaturatingAdd(start_, time), id, stacks[stack], labels, values);
      } else {
        builder_.Add(stacks[stack], labels, values);
      }
    }
    return absl::OkStatus();
  }

  const ReadOptions& options_;
  NamedBuilder builder_;
  StackMaker maker_{builder_};
  Measure cpu_ = MeasureOfCpu("");
  int64_t start_ = 0;  // Of the process at hand.
  uint64_t without_stack_ = 0;
};

}  // namespace
}  // namespace firefox

Confidence ProbeFirefox(const Preview& input) {
  const auto found = json::FindPaths(
      input.head,
      {"meta/preprocessedProfileVersion", "meta/stackwalk", "meta/processType", "libs/*/breakpadId",
       "threads/*/stackTable", "threads/*/frameTable", "threads/*/samples/schema",
       "shared/stringArray", "profile/meta/stackwalk", "profile/libs", "profile/threads"});
  return found.empty() ? Confidence::kNo : Confidence::kLikely;
}

absl::StatusOr<Profile> ConvertFirefox(Input& input, Diagnostics& diagnostics,
                                       const ReadOptions& options) {
  constexpr absl::string_view kWhat = "a Firefox profile";
  ASSIGN_OR_RETURN(const Preview preview, PreviewOf(input, 1));
  if (preview.head.empty()) return NotThisFormat(input, kWhat);
  ASSIGN_OR_RETURN(std::vector<firefox::Process> processes, firefox::ReadDocument(input, options));
  if (processes.empty()) return NotThisFormat(input, kWhat, "it has no threads");
  if (processes[0].version > firefox::kNewestVersion) {
    diagnostics.Warning(absl::StrCat(input.name(), ": has version ", processes[0].version,
                                     " of the processed format, and is read as version ",
                                     firefox::kNewestVersion));
  }
  firefox::Conversion conversion(options);
  for (firefox::Process& process : processes) {
    const absl::Status added = conversion.Add(process);
    if (!added.ok()) return BadInput(input.name(), added.message());
  }
  if (conversion.without_stack() != 0)
    diagnostics.Note(absl::StrCat(input.name(), ": left out ",
                                  Count(conversion.without_stack(), "sample"), " without a stack"));
  return FinishProfile(conversion.Finish(), input.name());
}

}  // namespace profconv
