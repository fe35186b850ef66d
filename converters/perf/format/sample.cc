#include "converters/perf/format/sample.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/io/byte_reader.h"

namespace profconv::perf {
namespace {

// Bits of the word before a sample's registers.
constexpr uint64_t kRegistersOf32BitTask = 1;
constexpr uint64_t kRegistersWithSimd = 4;

size_t WordsOf(uint64_t mask) { return __builtin_popcountll(mask); }

absl::string_view ReadCounters(const Event& event, ByteReader& reader) {
  const absl::string_view start = reader.rest();
  const uint64_t count = (event.read_format & kReadGroup) != 0 ? reader.U64() : 1;
  reader.Skip(8 * WordsOf(event.read_format & (kReadTimeEnabled | kReadTimeRunning)));
  reader.Array(count, 8 + 8 * WordsOf(event.read_format & (kReadId | kReadLost)));
  return start.substr(0, start.size() - reader.remaining());
}

absl::string_view ReadBranches(const Event& event, ByteReader& reader) {
  const uint64_t count = reader.U64();
  if ((event.branch_options & kBranchHardwareIndex) != 0) reader.Skip(8);
  const absl::string_view branches = reader.Array(count, kBranchEntrySize);
  if ((event.branch_options & kBranchCounters) != 0) reader.Array(count, 8);
  return branches;
}

absl::string_view ReadRegisters(uint64_t abi, uint64_t mask, ByteReader& reader) {
  const absl::string_view general = reader.Array(WordsOf(mask), 8);
  if ((abi & kRegistersWithSimd) == 0) return general;
  // The number of vectors and the words in each, then the same of the predicates.
  std::array<uint64_t, 4> sizes = {};
  for (uint64_t& size : sizes) size = std::min<uint64_t>(reader.U64(), UINT16_MAX);
  reader.Array(sizes[0] * sizes[1] + sizes[2] * sizes[3], 8);
  return general;
}

// The fields after the call chain, in the kernel's order, which is not that of their bits.
void ReadRareFields(const Event& event, ByteReader& reader, RareFields& sample) {
  const auto word = [&](uint64_t field) { return event.Has(field) ? reader.U64() : 0; };
  if (event.Has(kSampleRaw)) sample.raw = reader.Bytes(reader.U32());
  if (event.Has(kSampleBranchStack)) sample.branches = ReadBranches(event, reader);
  if (const uint64_t abi = word(kSampleRegsUser); abi != 0) {
    sample.user_is_32_bit = (abi & kRegistersOf32BitTask) != 0;
    sample.user_registers = ReadRegisters(abi, event.user_registers, reader);
  }
  if (const uint64_t size = word(kSampleStackUser); size != 0) {
    const absl::string_view space = reader.Bytes(size);
    sample.user_stack = space.substr(0, reader.U64());
  }
  sample.weight = word(kSampleWeight | kSampleWeightStruct);
  if (event.Has(kSampleWeightStruct)) sample.weight &= UINT32_MAX;
  sample.data_src = word(kSampleDataSrc);
  word(kSampleTransaction);
  if (const uint64_t abi = word(kSampleRegsIntr); abi != 0) {
    ReadRegisters(abi, event.interrupt_registers, reader);
  }
  word(kSamplePhysAddr);
  sample.cgroup = word(kSampleCgroup);
  sample.data_page_size = word(kSampleDataPageSize);
  sample.code_page_size = word(kSampleCodePageSize);
}

}  // namespace

bool DecodeSample(const Event& event, const char* record, Sample& sample) {
  const ByteOrder order = event.order;
  const auto word = [&](size_t at) { return at != 0 ? Load<uint64_t>(record + at, order) : 0; };
  sample.mode = ModeOf(Load<uint16_t>(record + 4, order));
  sample.ip = word(event.ip_at);
  sample.pid = event.tid_at != 0 ? Load<uint32_t>(record + event.tid_at, order) : kNoTask;
  sample.tid = event.tid_at != 0 ? Load<uint32_t>(record + event.tid_at + 4, order) : kNoTask;
  sample.time = word(event.time_at);
  sample.cpu = event.cpu_at != 0 ? Load<uint32_t>(record + event.cpu_at, order) : 0;
  sample.period = event.period_at != 0 ? word(event.period_at) : event.period_or_frequency;

  const size_t size = Load<uint16_t>(record + 6, order);
  ByteReader reader({record + event.fixed_size, size - event.fixed_size}, order);
  sample.counters = event.Has(kSampleRead) ? ReadCounters(event, reader) : "";
  sample.callchain = event.Has(kSampleCallchain) ? reader.Array(reader.U64(), 8) : "";
  const bool has_rare_fields = event.Has(~(kSampleRaw - 1) & ~kSampleIdentifier);
  // Clearing them for every sample would take as long as all the rest.
  if (std::exchange(sample.has_rare_fields, has_rare_fields)) static_cast<RareFields&>(sample) = {};
  if (has_rare_fields) ReadRareFields(event, reader, sample);
  return reader.ok();
}

bool UnpackOffCpuSample(const Event& event, Sample& sample) {
  ByteReader reader(sample.raw, event.order);
  sample.mode = CpuMode::kUser;
  sample.pid = reader.U32();
  sample.tid = reader.U32();
  sample.period = reader.U64();
  sample.callchain = reader.Array(reader.U64(), 8);
  sample.cgroup = reader.U64();
  ByteReader chain(sample.callchain, event.order);
  chain.Skip(8);  // The marker for user code.
  sample.ip = chain.U64();
  return reader.ok();
}

void DecodeCounters(const Event& event, const Sample& sample, std::vector<Counter>& counters) {
  ByteReader reader(sample.counters, event.order);
  const auto word = [&](ReadField field) {
    return (event.read_format & field) != 0 ? reader.U64() : 0;
  };
  const size_t times = 8 * WordsOf(event.read_format & (kReadTimeEnabled | kReadTimeRunning));
  const bool is_group = (event.read_format & kReadGroup) != 0;
  if (is_group) reader.Skip(8 + times);
  counters.clear();
  while (!reader.empty()) {
    const uint64_t total = reader.U64();
    if (!is_group) reader.Skip(times);
    counters.push_back({word(kReadId), total});
    word(kReadLost);
  }
}

}  // namespace profconv::perf
