#include "converters/perf/format/header.h"

#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "base/path.h"
#include "converters/perf/format/tracing_data.h"
#include "profile/mapping_traits.h"

namespace profconv::perf {
namespace {

constexpr size_t kBuildIdFieldSize = 20;
constexpr uint64_t kUpdateOfName = 2;

std::string ReadString(ByteReader& reader) {
  return std::string(reader.PaddedString(reader.U32()));
}

void AddBuildId(uint16_t misc, ByteReader body, Header& header) {
  body.Skip(4);  // The machine's pid.
  absl::string_view id = body.Bytes(kBuildIdFieldSize);
  const uint8_t size = body.U8();
  body.Skip(3);
  absl::string_view path = body.PaddedString(body.remaining());
  const CpuMode mode = ModeOf(misc);
  if (!body.ok() || mode == CpuMode::kGuestKernel || mode == CpuMode::kGuestUser) return;
  if ((misc & kMiscBuildIdSize) != 0) {
    id = id.substr(0, size);
  } else {
    while (absl::EndsWith(id, absl::string_view("\0\0\0\0", 4))) id.remove_suffix(4);
  }
  // perf lists the kernel under the path of its vmlinux if it found one.
  if (mode == CpuMode::kKernel && absl::StrContains(BaseName(path), "vmlinu")) {
    path = kKernelName;
  }
  const std::string hex = absl::BytesToHexString(id);
  const auto [entry, is_new] = header.build_ids.try_emplace(std::string(path), hex);
  if (!is_new && entry->second != hex) entry->second.clear();
}

void AddBuildIds(ByteReader reader, Header& header) {
  while (!reader.empty()) {
    reader.Skip(4);
    const uint16_t misc = reader.U16();
    const uint64_t size = reader.U16();
    AddBuildId(misc, ByteReader(reader.Bytes(size - kRecordHeaderSize), reader.order()), header);
  }
}

void AddEventNames(ByteReader reader, EventTable& events) {
  const uint32_t count = reader.U32();
  const uint32_t attr_size = reader.U32();
  for (uint32_t i = 0; i < count && reader.ok(); ++i) {
    reader.Skip(attr_size);
    const uint32_t id_count = reader.U32();
    const std::string name = ReadString(reader);
    ByteReader ids(reader.Array(id_count, 8), reader.order());
    Event* event = ids.empty() ? nullptr : events.FindById(ids.U64());
    if (event == nullptr && count == events.size()) event = &events[i];
    if (event != nullptr && reader.ok()) event->name = name;
  }
}

// If one event of a group asks for branch counters, the samples of all have them.
void ShareBranchCounters(ByteReader reader, EventTable& events) {
  size_t done = 0;  // Groups come in order, and do not overlap.
  for (uint32_t left = reader.U32(); left > 0 && reader.ok(); --left) {
    ReadString(reader);
    const size_t leader = std::max<size_t>(reader.U32(), done);
    done = std::min(leader + reader.U32(), events.size());
    uint64_t counters = 0;
    for (size_t i = leader; i < done; ++i) counters |= events[i].branch_options & kBranchCounters;
    for (size_t i = leader; i < done; ++i) events[i].branch_options |= counters;
  }
}

void AddAttr(ByteReader body, EventTable& events) {
  constexpr uint32_t kFirstAttrSize = 64;  // The oldest do not say their size.
  ByteReader start = body;
  start.Skip(4);
  const uint32_t size = start.U32();
  const absl::string_view attr = body.Bytes(size == 0 ? kFirstAttrSize : size);
  if (body.ok()) events.Add(attr, body.rest(), body.order());
}

// Before perf 3.12, a stream named its events by their config alone.
void AddEventType(ByteReader body, EventTable& events) {
  const uint64_t config = body.U64();
  for (size_t i = 0; i < events.size(); ++i) {
    if (events[i].config != config || !events[i].name.empty()) continue;
    events[i].name = std::string(body.PaddedString(body.remaining()));
    return;
  }
}

void AddIdIndex(ByteReader body, Header& header) {
  for (uint64_t left = body.U64(); left > 0 && !body.empty(); --left) {
    const uint64_t id = body.U64();
    body.Skip(16);  // Its buffer and CPU.
    if (static_cast<uint32_t>(body.U64()) == kNoTask) header.cpu_wide_ids.insert(id);
  }
}

Header::CycleClock ReadCycleClock(ByteReader body) {
  Header::CycleClock clock;
  clock.shift = body.U64() % 64;
  clock.multiplier = body.U64();
  clock.zero = body.U64();
  const uint64_t base_cycles = body.U64();
  const uint64_t mask = body.U64();
  body.Skip(1);
  if (const bool is_short = body.U8() != 0; is_short) {
    clock.base_cycles = base_cycles;
    clock.mask = mask;
  }
  return clock;
}

}  // namespace

uint64_t Header::CycleClock::ToNanos(uint64_t cycles) const {
  cycles = base_cycles + ((cycles - base_cycles) & mask);
  return zero + static_cast<uint64_t>(static_cast<__uint128_t>(cycles) * multiplier >> shift);
}

void Header::AddFeature(uint64_t feature, absl::string_view bytes) {
  ByteReader reader(bytes, order);
  if (feature == kFeatureBuildId) AddBuildIds(reader, *this);
  if (feature == kFeatureHostname) host = ReadString(reader);
  if (feature == kFeatureOsRelease) kernel_release = ReadString(reader);
  if (feature == kFeatureVersion) perf_version = ReadString(reader);
  if (feature == kFeatureArch) arch = ReadString(reader);
  if (feature == kFeatureEventDesc) AddEventNames(reader, events);
  if (feature == kFeatureGroupDesc) ShareBranchCounters(reader, events);
  if (feature == kFeatureTracingData) NameTracepoints(bytes, events);
  if (feature == kFeatureDirFormat) is_directory = true;
  if (feature == kFeatureCmdline) {
    command_line.clear();
    for (uint32_t left = reader.U32(); left > 0 && !reader.empty(); --left) {
      command_line.push_back(ReadString(reader));
    }
  }
  if (feature == kFeatureClockData) {
    reader.Skip(8);  // The version and the clock's id.
    const uint64_t wall_nanos = reader.U64();
    const uint64_t sample_nanos = reader.U64();
    if (reader.ok()) clock = {sample_nanos, wall_nanos};
  }
}

void Header::AddRecord(const Record& record) {
  ByteReader body = record.Body(order);
  if (record.type == kRecordAttr) AddAttr(body, events);
  if (record.type == kRecordEventType) AddEventType(body, events);
  if (record.type == kRecordTracingData) NameTracepoints(body.rest(), events);
  if (record.type == kRecordBuildId) AddBuildId(record.misc, body, *this);
  if (record.type == kRecordIdIndex) AddIdIndex(body, *this);
  if (record.type == kRecordStatConfig) is_from_perf_stat = true;
  if (record.type == kRecordTimeConv) cycle_clock = ReadCycleClock(body);
  if (record.type == kRecordFeature) {
    const uint64_t feature = body.U64();
    AddFeature(feature, body.rest());
  }
  if (record.type == kRecordEventUpdate && body.U64() == kUpdateOfName) {
    Event* event = events.FindById(body.U64());
    if (event != nullptr) event->name = std::string(body.PaddedString(body.remaining()));
  }
}

std::string Header::BuildIdOf(absl::string_view path) const {
  const auto found = build_ids.find(path);
  return found == build_ids.end() ? "" : found->second;
}

}  // namespace profconv::perf
