#include "converters/perf/format/event_names.h"

#include <iterator>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace profconv::perf {
namespace {

constexpr const char* kHardwareNames[] = {"cycles",
                                          "instructions",
                                          "cache-references",
                                          "cache-misses",
                                          "branches",
                                          "branch-misses",
                                          "bus-cycles",
                                          "stalled-cycles-frontend",
                                          "stalled-cycles-backend",
                                          "ref-cycles"};
constexpr const char* kSoftwareNames[] = {
    "cpu-clock",        "task-clock",   "page-faults",  "context-switches",
    "cpu-migrations",   "minor-faults", "major-faults", "alignment-faults",
    "emulation-faults", "dummy",        "bpf-output",   "cgroup-switches"};
constexpr const char* kCaches[] = {"L1-dcache", "L1-icache", "LLC", "dTLB",
                                   "iTLB",      "branch",    "node"};
constexpr const char* kCacheOperations[][2] = {
    {"loads", "load-misses"}, {"stores", "store-misses"}, {"prefetches", "prefetch-misses"}};

std::string GenericName(const Event& event) {
  const auto config = static_cast<uint32_t>(event.config);  // Above is a hybrid CPU's PMU.
  if (event.type == kTypeHardware && config < std::size(kHardwareNames))
    return kHardwareNames[config];
  if (event.type == kTypeSoftware && config < std::size(kSoftwareNames))
    return kSoftwareNames[config];
  const uint32_t cache = config & 0xff;
  const uint32_t operation = config >> 8 & 0xff;
  const uint32_t result = config >> 16;
  if (event.type == kTypeCache && cache < std::size(kCaches) &&
      operation < std::size(kCacheOperations) && result < 2) {
    return absl::StrCat(kCaches[cache], "-", kCacheOperations[operation][result]);
  }
  if (event.type == kTypeTracepoint) return absl::StrCat("tracepoint-", event.config);
  if (event.type == kTypeRaw) return absl::StrCat("r", absl::Hex(event.config));
  return absl::StrCat("pmu", event.type, "-0x", absl::Hex(event.config));
}

}  // namespace

std::string NameOf(const Event& event) {
  if (!event.name.empty()) return event.name;
  if (event.exclude_user == event.exclude_kernel) return GenericName(event);
  return absl::StrCat(GenericName(event), event.exclude_user ? ":k" : ":u");
}

absl::string_view BareEventName(absl::string_view name) {
  if (const size_t slash = name.find('/'); slash != absl::string_view::npos) {
    absl::string_view inside = name.substr(slash + 1);
    inside = inside.substr(0, inside.find_first_of(",/"));
    name = inside.empty() || absl::StrContains(inside, '=') ? name.substr(0, slash) : inside;
  }
  const size_t colon = name.find_last_not_of("ukhpPGHISDWebR");
  return colon != absl::string_view::npos && name[colon] == ':' ? name.substr(0, colon) : name;
}

bool IsOffCpu(const Event& event) {
  return event.IsSoftware(kBpfOutput) && absl::StartsWith(event.name, "offcpu-time");
}

bool SamplesEachSwitch(const Event& event) {
  const bool is_switch =
      event.IsSoftware(kContextSwitches) || absl::StartsWith(event.name, "sched:sched_switch");
  return is_switch && !event.by_frequency && event.period_or_frequency == 1 && event.time_at != 0;
}

absl::string_view UnitOf(const Event& event) {
  const bool is_time =
      event.IsSoftware(kCpuClock) || event.IsSoftware(kTaskClock) || IsOffCpu(event);
  return is_time ? "nanoseconds" : "count";
}

}  // namespace profconv::perf
