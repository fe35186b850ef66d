#include "converters/jfr/settings.h"

#include <algorithm>
#include <iterator>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/string_view.h"
#include "profile/builder.h"
#include "profile/units.h"

namespace profconv::jfr {
namespace {

constexpr absl::string_view kSetting = "jdk.ActiveSetting";
constexpr absl::string_view kJvm = "jdk.JVMInformation";
constexpr absl::string_view kLostSamples = "jdk.CPUTimeSamplesLost";
constexpr absl::string_view kLostData = "jdk.DataLoss";
constexpr absl::string_view kDatadog = "datadog.DatadogProfilerConfig";

constexpr int64_t kMillisecond = 1'000'000;

// "20 ms". Gives 0 for a word such as "everyChunk".
int64_t JdkPeriod(absl::string_view text) {
  const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const absl::string_view unit_name = absl::StripAsciiWhitespace(text.substr(digits));
  const std::optional<Unit> unit = ParseUnit(unit_name == "m" ? "minutes" : unit_name);
  int64_t count = 0;
  if (!absl::SimpleAtoi(text.substr(0, digits), &count) || count == 0 || !unit) return 0;
  // The JVM's sampler is given whole milliseconds, and at least one.
  return std::max<int64_t>(SaturatingMultiply(count, unit->size) / kMillisecond, 1) * kMillisecond;
}

// `options` are those that async-profiler was started with, where an interval of 0 is its default.
Sampling AsyncSampling(absl::flat_hash_map<std::string, std::string>& options) {
  const auto interval = [&](absl::string_view option, int64_t fallback) {
    int64_t nanos = 0;
    return absl::SimpleAtoi(options[option], &nanos) && nanos > 0 ? nanos : fallback;
  };
  const std::string event = options["event"];
  const bool has_wall_option = options.contains("wall");
  Sampling sampling;
  sampling.has_cpu = event != "wall" && !(event.empty() && has_wall_option);
  sampling.has_wall = event == "wall" || has_wall_option;
  sampling.wall_period = interval(has_wall_option ? "wall" : "interval", 50 * kMillisecond);
  if (event.empty() || event == "cpu" || event == "itimer" || event == "ctimer" ||
      event == "cpu-clock") {
    sampling.cpu_period = interval("interval", 10 * kMillisecond);
  } else if (sampling.has_cpu) {
    sampling.counter = event;
  }
  return sampling;
}

}  // namespace

bool Settings::IsDescribedBy(const Type& type) {
  const absl::string_view name = type.name;
  return name == kSetting || name == kJvm || name == kLostSamples || name == kLostData ||
         name == kDatadog;
}

Settings Settings::Read(const Chunk& chunk,
                        const std::vector<std::pair<const Type*, const char*>>& events) {
  Settings settings;
  for (const Type& type : chunk.types().all()) {
    if (absl::StartsWith(type.name, "profiler.")) settings.is_from_jdk = false;
  }
  absl::flat_hash_map<std::string, std::string> options;
  for (const auto& [type, body] : events) {
    const Value event(chunk, *type, body);
    if (type->name == kJvm) {
      if (const int64_t pid = event["pid"].Number(); pid > 0) settings.pid = pid;
      settings.command = event["javaArguments"].Text();
    } else if (type->name == kLostSamples) {
      settings.lost_samples = SaturatingAdd(settings.lost_samples, event["lostSamples"].Number());
    } else if (type->name == kLostData) {
      settings.lost_bytes = SaturatingAdd(settings.lost_bytes, event["amount"].Number());
    } else if (type->name == kDatadog) {
      settings.sampling = {true, false, std::max<int64_t>(event.Nanos("cpuInterval"), 0),
                           std::max<int64_t>(event.Nanos("wallInterval"), 0)};
    } else if (const Type* subject = chunk.types().Find(event["id"].Number())) {
      const bool is_of_samples = subject->name == "jdk.ExecutionSample";
      if (!is_of_samples && subject->name != "jdk.ActiveRecording") continue;
      const std::string name = event["name"].Text();
      options[name] = event["value"].Text();
      const int64_t period = is_of_samples && name == "period" ? JdkPeriod(options[name]) : 0;
      if (period == 0) continue;
      settings.periods.emplace_back(chunk.header().Time(event["startTime"].Number()), period);
    }
  }
  std::sort(settings.periods.begin(), settings.periods.end());
  if (!settings.periods.empty()) {
    settings.sampling = {true, false, settings.periods.back().second};
  } else if (!settings.sampling && (options.contains("interval") || options.contains("wall"))) {
    settings.sampling = AsyncSampling(options);
  }
  return settings;
}

int64_t Settings::PeriodAt(int64_t time) const {
  if (periods.empty()) return 0;
  // A chunk's first statement comes a moment after its start, and holds from there.
  const auto later = std::upper_bound(periods.begin() + 1, periods.end(),
                                      std::pair<int64_t, int64_t>(time, INT64_MAX));
  return std::prev(later)->second;
}

}  // namespace profconv::jfr
