#include "converters/hpctoolkit/samples/metrics.h"

#include <algorithm>
#include <map>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "base/text.h"
#include "profile/units.h"

namespace profconv::hpctoolkit {
namespace {

// The unit of a metric whose name gives none.
absl::string_view ImpliedUnit(absl::string_view name) {
  for (const char* clock : {"task-clock", "cpu-clock", "task_clock", "cpu_clock"}) {
    if (absl::StrContains(absl::AsciiStrToLower(name), clock)) return "nanoseconds";
  }
  return absl::StrContains(name, "Bytes ") ? "bytes" : "count";
}

// "CPUTIME (sec)" is CPUTIME, in nanoseconds since a profile's values are whole numbers.
SampleType ToSampleType(size_t metric, absl::string_view name) {
  const size_t open = name.rfind(" (");
  if (open == absl::string_view::npos || open == 0 || name.back() != ')') {
    return {metric, std::string(name), std::string(ImpliedUnit(name))};
  }
  const absl::string_view stored = name.substr(open + 2, name.size() - open - 3);
  SampleType type = {metric, std::string(name.substr(0, open)),
                     std::string(stored == "cyc" ? "cycles" : stored)};
  if (const std::optional<Unit> unit = ParseUnit(stored)) {
    type.scale = static_cast<double>(unit->size);
    type.unit = unit->dimension == Dimension::kTime     ? "nanoseconds"
                : unit->dimension == Dimension::kMemory ? "bytes"
                                                        : "count";
  }
  return type;
}

// The numerators of the GPU's averages and its sampling period add up, but mean nothing summed.
bool IsCost(absl::string_view name) {
  return !absl::StrContains(name, "_ACUMU") && !absl::StartsWith(name, "GSAMP:PER");
}

// Time off the processor: in the kernel's queues, for a GPU, or for other threads.
bool IsWaiting(absl::string_view name) {
  const std::string upper = absl::AsciiStrToUpper(name);
  return absl::StrContains(upper, "BLOCKTIME") || absl::StrContains(upper, "IDLE") ||
         absl::StrContains(upper, "WAIT") || absl::StartsWith(upper, "GSYNC");
}

// By name. Of metrics that differ only in their units, the later ones keep those in their names.
std::map<std::string, SampleType> AllSampleTypes(absl::Span<const Metric> metrics) {
  std::map<std::string, SampleType> types;
  for (size_t i = 0; i < metrics.size(); ++i) {
    if (!metrics[i].in_summary && !metrics[i].in_threads) continue;
    SampleType type = ToSampleType(i, metrics[i].name);
    if (types.count(type.name) != 0) type.name = metrics[i].name;
    while (type.name.empty() || types.count(type.name) != 0) absl::StrAppend(&type.name, "#", i);
    types.emplace(type.name, type);
  }
  return types;
}

}  // namespace

absl::StatusOr<std::vector<SampleType>> ChooseSampleTypes(absl::Span<const Metric> metrics,
                                                          absl::Span<const std::string> names,
                                                          absl::string_view database) {
  const std::map<std::string, SampleType> all = AllSampleTypes(metrics);
  if (all.empty()) {
    return BadInput(database, "has no metric whose values add up; rerun hpcprof with -M sum");
  }
  std::vector<SampleType> chosen;
  for (const auto& [name, type] : all) {
    if (names.empty() && IsCost(name)) chosen.push_back(type);
  }
  for (const std::string& name : names) {
    const auto found = std::find_if(all.begin(), all.end(), [&](const auto& entry) {
      return entry.first == name || metrics[entry.second.metric].name == name;
    });
    if (found == all.end()) {
      const auto key = [](std::string* out, const auto& entry) { *out += Printable(entry.first); };
      return BadInput(database, "has no metric ", name, "; it has ", absl::StrJoin(all, ", ", key));
    }
    const auto same = [&](const SampleType& type) { return type.name == found->first; };
    if (std::none_of(chosen.begin(), chosen.end(), same)) chosen.push_back(found->second);
  }
  if (chosen.empty()) chosen.push_back(all.begin()->second);
  return chosen;
}

StringId LikeliestSampleType(const Profile& profile) {
  const auto distance = [&](const ValueType& type) {
    const absl::string_view name = profile.strings[type.type];
    if (IsWaiting(name)) return 6;
    // GPUOP is the sum of the other GPU times, whose names all start with its letter.
    if (profile.strings[type.unit] == "nanoseconds") {
      return name == "GPUOP" ? 2 : absl::StartsWith(name, "G") ? 3 : name == "CPUTIME" ? 0 : 1;
    }
    return absl::StrContains(absl::AsciiStrToLower(name), "cyc") ? 4 : 5;
  };
  const auto closer = [&](const ValueType& a, const ValueType& b) {
    return distance(a) < distance(b);
  };
  return std::min_element(profile.sample_types.begin(), profile.sample_types.end(), closer)->type;
}

}  // namespace profconv::hpctoolkit
