#include "converters/perf/samples/labels.h"

#include <iterator>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"

namespace profconv {
namespace perf {
namespace {

std::string ModeName(uint64_t mode) {
  constexpr const char* kNames[] = {"Unknown",    "Host Kernel",  "Host User",
                                    "Hypervisor", "Guest Kernel", "Guest User"};
  return kNames[mode < std::size(kNames) ? mode : 0];
}

// Where a memory access was served, from union perf_mem_data_src.
std::string DataSourceName(uint64_t source) {
  constexpr const char* kByBit[] = {"L1",
                                    "LFB",
                                    "L2",
                                    "L3",
                                    "Local DRAM",
                                    "Remote DRAM (1 hop)",
                                    "Remote DRAM (2 hops)",
                                    "Remote Cache (1 hop)",
                                    "Remote Cache (2 hops)",
                                    "IO Memory",
                                    "Uncached Memory"};
  constexpr const char* kByNumber[16] = {nullptr,
                                         "L1",
                                         "L2",
                                         "L3",
                                         "L4",
                                         "L2 MHB",
                                         "Memory-side Cache",
                                         "L0",
                                         "Uncached Memory",
                                         "CXL",
                                         "IO Memory",
                                         "Cache",
                                         "LFB",
                                         "DRAM",
                                         "PMEM",
                                         nullptr};
  const uint64_t level = source >> 5 & 0x3fff;
  const bool is_miss = (level & 6) == 4;
  const char* suffix = is_miss ? " miss" : "";
  if (level >> 3 != 0) return absl::StrCat(kByBit[__builtin_ctzll(level >> 3)], suffix);
  const char* name = kByNumber[source >> 33 & 15];
  const bool is_remote = (source >> 37 & 1) != 0;
  return name == nullptr ? "Unknown" : absl::StrCat(is_remote ? "Remote " : "", name, suffix);
}

struct Kind {
  const char* key;
  uint64_t field = 0;                           // That an event must record, if any.
  const char* option = nullptr;                 // With which perf record does.
  uint64_t (*number)(const Sample&) = nullptr;  // Null if the context gives the label.
  // pprof drops a label of zero that has no unit.
  const char* unit = nullptr;
  std::string (*text)(uint64_t) = nullptr;
};

template <auto kMember>
uint64_t Field(const Sample& sample) {
  return static_cast<uint64_t>(sample.*kMember);
}

// Tasks that are going away have an id of -1.
template <auto kMember>
uint64_t SignedField(const Sample& sample) {
  return static_cast<int32_t>(sample.*kMember);
}

// In the order of PerfLabel.
constexpr Kind kKinds[] = {
    {"comm"},
    {"pid", kSampleTid, "default options", SignedField<&Sample::pid>, "pid"},
    {"tid", kSampleTid, "default options", SignedField<&Sample::tid>, "tid"},
    {"thread_comm"},
    {"cpu", kSampleCpu, "--sample-cpu", Field<&Sample::cpu>, "cpu"},
    {"timestamp_ns"},  // It goes to the timeline.
    {"execution_mode", 0, nullptr, Field<&Sample::mode>, nullptr, ModeName},
    {"cgroup", kSampleCgroup, "--all-cgroups", Field<&Sample::cgroup>, "id"},
    {"code_page_size", kSampleCodePageSize, "--code-page-size", Field<&Sample::code_page_size>,
     "bytes"},
    {"data_page_size", kSampleDataPageSize, "--data-page-size", Field<&Sample::data_page_size>,
     "bytes"},
    {"cache_latency", kSampleWeight | kSampleWeightStruct, "-W", Field<&Sample::weight>, "cycles"},
    {"data_src", kSampleDataSrc, "-d", Field<&Sample::data_src>, nullptr, DataSourceName},
};

const Kind& KindOf(PerfLabel label) { return kKinds[static_cast<size_t>(label)]; }

bool Records(const Event& event, const Kind& kind) {
  return kind.field == 0 || event.Has(kind.field);
}

}  // namespace

Labeler::Labeler(const std::vector<PerfLabel>& labels) {
  for (size_t i = 0; i < std::size(kKinds); ++i) {
    const auto label = static_cast<PerfLabel>(i);
    if (label == PerfLabel::kTimestampNs || !absl::c_linear_search(labels, label)) continue;
    (kKinds[i].number == nullptr ? of_context_ : of_sample_).push_back(label);
  }
}

void Labeler::AppendNumbers(const Sample& sample, std::vector<uint64_t>& numbers) const {
  for (const PerfLabel label : of_sample_) numbers.push_back(KindOf(label).number(sample));
}

void Labeler::MakeLabels(const Event& event, const Context& context,
                         absl::Span<const uint64_t> numbers, StringTable& strings,
                         std::vector<Label>& labels) const {
  labels.clear();
  for (const PerfLabel label : of_context_) {
    const std::string& comm =
        label == PerfLabel::kComm ? context.process.comm : context.thread_comm;
    if (!comm.empty()) labels.push_back({strings.Intern(KindOf(label).key), strings.Intern(comm)});
  }
  for (size_t i = 0; i < numbers.size(); ++i) {
    const Kind& kind = KindOf(of_sample_[i]);
    if (!Records(event, kind)) continue;
    const StringId key = strings.Intern(kind.key);
    labels.push_back(kind.text != nullptr ? Label{key, strings.Intern(kind.text(numbers[i]))}
                                          : Label{key, 0, static_cast<int64_t>(numbers[i]),
                                                  strings.Intern(kind.unit)});
  }
}

void Labeler::ReportMissing(const EventTable& events, absl::string_view input,
                            Diagnostics& diagnostics) const {
  for (const PerfLabel label : of_sample_) {
    const Kind& kind = KindOf(label);
    bool is_recorded = false;
    for (size_t i = 0; i < events.size(); ++i)
      is_recorded = is_recorded || Records(events[i], kind);
    if (is_recorded) continue;
    diagnostics.Warning(absl::StrCat(input, ": the samples have nothing for the label ", kind.key,
                                     "; run perf record with ", kind.option));
  }
}

void Labeler::NameCgroups(const absl::flat_hash_map<uint64_t, std::string>& paths,
                          Profile& profile) const {
  if (!absl::c_linear_search(of_sample_, PerfLabel::kCgroup)) return;
  const StringId key = profile.strings.Intern(KindOf(PerfLabel::kCgroup).key);
  profile.samples.ForEachLabel([&](Label& label) {
    if (label.key != key) return;
    const auto path = paths.find(label.num);
    label = {key, profile.strings.Intern(path != paths.end() ? path->second
                                                             : absl::StrCat("cgroup-", label.num))};
  });
}

}  // namespace perf

absl::string_view PerfLabelKey(PerfLabel label) { return perf::KindOf(label).key; }

std::optional<PerfLabel> PerfLabelFromKey(absl::string_view key) {
  for (size_t i = 0; i < std::size(perf::kKinds); ++i) {
    if (perf::kKinds[i].key == key) return static_cast<PerfLabel>(i);
  }
  return std::nullopt;
}

}  // namespace profconv
