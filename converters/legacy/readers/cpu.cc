// The binary CPU profile of libprofiler, old Go and Java's agent, which is also the body of a local
// raw dump. In words: a header, records of COUNT DEPTH ADDRESS..., then 0 1 0, and then text.

#include <algorithm>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "converters/legacy/maps/memory_map.h"
#include "converters/legacy/names/drop_frames.h"
#include "converters/legacy/readers/formats.h"
#include "converters/legacy/readers/java.h"
#include "converters/legacy/reasons.h"
#include "converters/legacy/values.h"
#include "profile/units.h"

namespace profconv::legacy {
namespace {

constexpr uint64_t kMaxDepth = 1 << 16;
constexpr uint64_t kMaxPeriodMicros = UINT32_MAX;

class RecordReader {
 public:
  enum class Ending { kMarker, kAfterRecord, kInsideRecord, kDamage };

  RecordReader(Conversion& conversion, const CpuHeader& header)
      : conversion_(conversion), source_(conversion.source), header_(header) {}

  Ending Read(Addresses kind) {
    std::vector<uint64_t> addresses;
    while (!TakeMarker()) {
      if (!Has(2)) return bytes_.empty() ? Ending::kAfterRecord : Ending::kInsideRecord;
      const uint64_t count = header_.Word(bytes_, 0);
      const uint64_t depth = header_.Word(bytes_, 1);
      if (depth > kMaxDepth || count > INT64_MAX) return Ending::kDamage;
      if (!Has(2 + depth)) return Ending::kInsideRecord;
      addresses.resize(depth);
      for (size_t i = 0; i < depth; ++i) addresses[i] = header_.Word(bytes_, 2 + i);
      source_.Consume((2 + depth) * header_.word_size);
      Add(conversion_.draft.Locate(addresses, kind), static_cast<int64_t>(count));
    }
    return Ending::kMarker;
  }

  // Records cannot be told apart after a bad one, but the end marker can, and the map follows it.
  void SkipRecords() {
    while (!TakeMarker() && !bytes_.empty()) {
      source_.Consume(std::min(bytes_.size(), header_.word_size));
    }
  }

  // For each sample, the number of records that were added to it.
  const std::vector<uint64_t>& records() const { return records_; }

 private:
  bool Has(size_t words) {
    bytes_ = source_.Peek(words * header_.word_size);
    return bytes_.size() >= words * header_.word_size;
  }

  bool TakeMarker() {
    const bool is_next = Has(3) && header_.Word(bytes_, 0) == 0 && header_.Word(bytes_, 1) == 1 &&
                         header_.Word(bytes_, 2) == 0;
    if (is_next) source_.Consume(3 * header_.word_size);
    return is_next;
  }

  void Add(absl::Span<const LocationId> stack, int64_t count) {
    const size_t sample = conversion_.draft.AddSample(
        stack, {count, SaturatingMultiply(count, conversion_.profile.period)});
    if (sample == records_.size()) records_.push_back(0);
    ++records_[sample];
  }

  Conversion& conversion_;
  Source& source_;
  const CpuHeader& header_;
  absl::string_view bytes_;
  std::vector<uint64_t> records_;
};

// Warns of an ending other than the one that the writer gives, and moves to the text.
void FinishRecords(RecordReader& reader, RecordReader::Ending ending, bool needs_marker,
                   Source& source) {
  using Ending = RecordReader::Ending;
  if (ending == Ending::kMarker || (ending == Ending::kAfterRecord && !needs_marker)) return;
  const uint64_t position = source.position();
  reader.SkipRecords();
  if (ending == Ending::kDamage || !source.Peek(1).empty()) {
    source.Warning(absl::StrCat("the record at byte ", position,
                                " is damaged, or past the limit of ", kMaxDepth,
                                " frames; only the samples before it were kept"));
  } else {
    source.WarnCutShort(needs_marker ? "it is cut short, as when a process is killed, and so lacks "
                                       "the table that leads to names"
                                     : "it is cut short");
  }
}

void DropSecondFrame(LocationId location, std::vector<LocationId>& stack) {
  if (stack.size() > 1 && stack[1] == location) stack.erase(stack.begin() + 1);
}

// Old unwinders left up to two frames of the signal's delivery under the leaf. They are the second
// frame of nearly every record, but so is the caller of a program's one hot function: only those in
// the C library are taken for them.
std::vector<LocationId> FindSignalFrames(const Profile& profile,
                                         absl::Span<const uint64_t> records) {
  const std::vector<bool> in_libc = LocationsInLibraries(profile, {"libc", "libpthread"});
  std::vector<LocationId> found;
  std::vector<LocationId> top;
  while (found.size() < 2) {
    absl::flat_hash_map<LocationId, uint64_t> uses;
    uint64_t total = 0;
    for (size_t i = 0; i < records.size(); ++i) {
      const absl::Span<const LocationId> start = profile.samples.stack(i).subspan(0, 3);
      top.assign(start.begin(), start.end());
      for (const LocationId frame : found) DropSecondFrame(frame, top);
      if (top.size() > 1 && in_libc[top[1]]) uses[top[1]] += records[i];
      total += records[i];
    }
    const auto shared = std::find_if(uses.begin(), uses.end(), [&](const auto& entry) {
      return entry.second >= total - total / 32;
    });
    if (shared == uses.end()) break;
    found.push_back(shared->first);
  }
  return found;
}

}  // namespace

absl::Status ReadCpu(Conversion& conversion, const CpuHeader& header) {
  Source& source = conversion.source;
  Profile& profile = conversion.profile;
  source.Consume(CpuHeader::kWords * header.word_size);
  if (header.period_micros == 0 || header.period_micros > kMaxPeriodMicros) {
    return source.Error(absl::StrCat("the header is damaged: it gives a sampling period of ",
                                     header.period_micros, " microseconds"));
  }
  // google-pprof dumps any local profile in this layout, with 1 for the period.
  const bool is_local_dump = conversion.is_raw_dump && header.period_micros == 1;
  if (is_local_dump) {
    const CountType& type = conversion.options.type;
    profile.AddSampleType(type.name, type.unit);
    conversion.draft.SetPeriod(type.name, type.unit, 1);
    if (type.is_default()) {
      source.NoteFor(
          kRawDumpUnit,
          "a raw dump of a local file has no unit: samples may be CPU ticks, bytes or delay");
    }
  } else {
    profile.AddSampleType("samples", "count");
    profile.AddSampleType("cpu", "nanoseconds");
    conversion.draft.SetPeriod("cpu", "nanoseconds",
                               static_cast<int64_t>(header.period_micros) * 1000);
  }
  SetDropFrames(profile, Sampler::kSignalHandler);

  RecordReader reader(conversion, header);
  const Addresses kind = header.is_java  ? Addresses::kKeys
                         : is_local_dump ? Addresses::kInstructions
                                         : Addresses::kLeafThenReturns;
  FinishRecords(reader, reader.Read(kind), /*needs_marker=*/!is_local_dump, source);
  if (header.is_java) {
    ReadJavaNames(conversion);
    return absl::OkStatus();
  }
  ReadMemoryMap(conversion);
  const std::vector<LocationId> signal_frames = FindSignalFrames(profile, reader.records());
  EditStacks(profile, [&](std::vector<LocationId>& stack) {
    for (const LocationId frame : signal_frames) DropSecondFrame(frame, stack);
    DropRepeatedLeaf(profile.locations, stack);
  });
  return absl::OkStatus();
}

}  // namespace profconv::legacy
