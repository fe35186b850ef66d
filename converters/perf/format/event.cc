#include "converters/perf/format/event.h"

#include <ctime>

#include "absl/strings/str_cat.h"

namespace profconv::perf {
namespace {

// Positions among perf_event_attr's bit fields.
enum AttrFlag : uint8_t {
  kInherit = 1,
  kExcludeUser = 4,
  kExcludeKernel = 5,
  kFrequency = 10,
  kSampleIdAll = 18,
  kExcludeUserChain = 22,
  kUseClockId = 25,
  kContextSwitch = 26,
  kWriteBackward = 27,
  kDeferCallchain = 38,
};

void SetOffsets(Event& event) {
  uint8_t at = kRecordHeaderSize;
  const auto next = [&](SampleField field) -> uint8_t {
    if (!event.Has(field)) return 0;
    at += 8;
    return at - 8;
  };
  const uint8_t identifier_at = next(kSampleIdentifier);
  event.ip_at = next(kSampleIp);
  event.tid_at = next(kSampleTid);
  event.time_at = next(kSampleTime);
  next(kSampleAddr);
  event.id_at = next(kSampleId);
  next(kSampleStreamId);
  event.cpu_at = next(kSampleCpu);
  event.period_at = next(kSamplePeriod);
  event.fixed_size = at;
  if (identifier_at != 0) event.id_at = identifier_at;
  if (!event.sample_id_all) return;

  at = 8;
  const uint8_t identifier_from_end = next(kSampleIdentifier);
  next(kSampleCpu);
  next(kSampleStreamId);
  event.id_from_end = next(kSampleId);
  event.time_from_end = next(kSampleTime);
  if (identifier_from_end != 0) event.id_from_end = identifier_from_end;
}

}  // namespace

Event Event::Parse(absl::string_view attr, ByteOrder order) {
  ByteReader reader(attr, order);
  Event event;
  event.order = order;
  event.type = reader.U32();
  reader.Skip(4);
  event.config = reader.U64();
  event.period_or_frequency = reader.U64();
  event.sample_type = reader.U64();
  event.read_format = reader.U64();
  const uint64_t flags = reader.U64();
  reader.Seek(72);
  event.branch_options = reader.U64();
  event.user_registers = reader.U64();
  reader.Skip(4);
  const uint32_t clock = reader.U32();
  event.interrupt_registers = reader.U64();

  // A big-endian compiler lays bit fields out from the top.
  const auto flag = [&](AttrFlag bit) {
    return (flags >> (order == ByteOrder::kLittle ? bit : 63 - bit) & 1) != 0;
  };
  event.inherit = flag(kInherit);
  event.exclude_user = flag(kExcludeUser);
  event.exclude_kernel = flag(kExcludeKernel);
  event.by_frequency = flag(kFrequency);
  event.sample_id_all = flag(kSampleIdAll);
  event.monotonic_clock = flag(kUseClockId) && clock == CLOCK_MONOTONIC;
  event.records_switches = flag(kContextSwitch);
  event.excludes_user_chain = flag(kExcludeUserChain);
  event.defers_callchain = flag(kDeferCallchain);
  event.writes_backward = flag(kWriteBackward);
  SetOffsets(event);
  return event;
}

std::string Event::UnknownLayout() const {
  const auto describe = [](const char* field, uint64_t bits) {
    return bits == 0 ? "" : absl::StrCat(field, " has the bits 0x", absl::Hex(bits));
  };
  const bool follows_branches = Has(~(2 * kSampleBranchStack - 1) & ~kSampleIdentifier);
  std::string unknown = describe("sample_type", sample_type & ~kKnownSampleFields);
  if (unknown.empty() && Has(kSampleRead)) {
    unknown = describe("read_format", read_format & ~kKnownReadFields);
  }
  if (unknown.empty() && Has(kSampleBranchStack) && follows_branches) {
    unknown = describe("branch_sample_type", branch_options & ~kKnownBranchOptions);
  }
  return unknown;
}

void EventTable::Add(absl::string_view attr, absl::string_view ids, ByteOrder order) {
  Event& event = events_.emplace_back(Event::Parse(attr, order));
  event.index = events_.size() - 1;
  any_writes_backward_ = any_writes_backward_ || event.writes_backward;
  for (ByteReader reader(ids, order); reader.remaining() >= 8;) AddId(reader.U64(), event);
}

void EventTable::AddId(uint64_t id, const Event& event) {
  by_id_[id] = event.index;
  last_found_ = {};
}

Event* EventTable::FindById(uint64_t id) {
  if (last_found_.second == nullptr || last_found_.first != id) {
    const auto found = by_id_.find(id);
    last_found_ = {id, found == by_id_.end() ? nullptr : &events_[found->second]};
  }
  return last_found_.second;
}

// perf records several events only if all have their ids in the same place.
const Event* EventTable::OfSampleById(absl::string_view record) {
  if (events_.empty()) return nullptr;
  const Event& first = events_.front();
  if (first.id_at == 0) return &first;
  if (record.size() < first.id_at + size_t{8}) return nullptr;
  const auto id = Load<uint64_t>(record.data() + first.id_at, first.order);
  return id == 0 ? &first : FindById(id);
}

const Event* EventTable::OfSideRecord(absl::string_view record) {
  if (events_.empty()) return nullptr;
  const Event& first = events_.front();
  if (first.id_from_end == 0 || record.size() < first.id_from_end) return &first;
  const Event* event = FindById(Load<uint64_t>(record.end() - first.id_from_end, first.order));
  return event != nullptr ? event : &first;
}

}  // namespace profconv::perf
