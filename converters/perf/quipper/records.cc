#include "converters/perf/quipper/records.h"

#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

namespace profconv::quipper {
namespace {

// The message has nothing of the rest, such as registers and raw data.
constexpr uint64_t kCarriedFields = perf::kSampleIp | perf::kSampleTid | perf::kSampleTime |
                                    perf::kSampleRead | perf::kSampleCallchain | perf::kSampleCpu |
                                    perf::kSamplePeriod | perf::kSampleBranchStack |
                                    perf::kSampleWeight | perf::kSampleDataSrc;
constexpr size_t kAttrSize = 80;
constexpr size_t kBuildIdSize = 20;
constexpr uint64_t kUpdateOfName = 2;

// The bit fields of perf_event_attr.
uint64_t FlagsOf(const Fields& attr) {
  constexpr struct {
    size_t first_field;
    size_t count;
    size_t first_bit;
  } kRuns[] = {{8, 15, 0}, {24, 4, 17}, {36, 4, 21}, {42, 1, 25}};
  uint64_t flags = (attr[23] & 3) << 15;  // precise_ip
  for (const auto& run : kRuns) {
    for (size_t i = 0; i < run.count; ++i)
      flags |= (attr[run.first_field + i] & 1) << (run.first_bit + i);
  }
  return flags;
}

}  // namespace

template <typename T>
void RecordWriter::Put(uint64_t value) {
  const auto word = static_cast<T>(value);
  bytes_.append(reinterpret_cast<const char*>(&word), sizeof word);
}

void RecordWriter::PutPair(uint64_t first, uint64_t second) {
  Put<uint32_t>(first);
  Put<uint32_t>(second);
}

void RecordWriter::PutText(absl::string_view text) {
  bytes_.append(text.data(), text.size()).append(8 - text.size() % 8, '\0');
}

void RecordWriter::PutCountedText(absl::string_view text) {
  Put<uint32_t>(text.size() / 8 * 8 + 8);
  PutText(text);
}

void RecordWriter::Begin(uint64_t type, uint64_t misc) {
  record_start_ = bytes_.size();
  Put<uint32_t>(type);
  Put<uint16_t>(misc);
  Put<uint16_t>(0);
}

void RecordWriter::End() {
  const auto size = static_cast<uint16_t>(bytes_.size() - record_start_);
  if (record_start_ + size == bytes_.size()) {
    std::memcpy(&bytes_[record_start_ + perf::kRecordHeaderSize - sizeof size], &size, sizeof size);
  } else {
    bytes_.resize(record_start_);
    ++too_large_;
  }
}

RecordWriter::RecordWriter() {
  Put<uint64_t>(Load<uint64_t>("PERFILE2"));
  Put<uint64_t>(16);
}

void RecordWriter::AddAttr(const Fields& file_attr, absl::string_view name) {
  const Fields attr = file_attr.Message(1);
  std::vector<uint64_t> ids = file_attr.Numbers(2);
  if (ids.empty()) ids.push_back(UINT32_MAX - attr_count_);
  // With an identifier in each record, the events' layouts may differ.
  const Layout layout = {(attr[6] & kCarriedFields) | perf::kSampleIdentifier,
                         attr[7] & ~uint64_t{perf::kReadLost}, ids[0], attr[25] != 0};
  if (attr_count_++ == 0) first_ = layout;
  for (const uint64_t id : ids) layouts_.emplace(id, layout);

  Begin(perf::kRecordAttr);
  PutPair(attr[1], kAttrSize);
  const uint64_t rate = attr[18] != 0 ? attr[5] : attr[4];
  const uint64_t branch_options =
      attr[35] & ~uint64_t{perf::kBranchHardwareIndex | perf::kBranchCounters};
  for (const uint64_t word : {attr[3], rate, layout.fields, layout.read_format, FlagsOf(attr),
                              uint64_t{0}, attr[32], attr[34], branch_options})
    Put<uint64_t>(word);
  for (const uint64_t id : ids) Put<uint64_t>(id);
  End();
  if (name.empty()) return;
  Begin(perf::kRecordEventUpdate);
  Put<uint64_t>(kUpdateOfName);
  Put<uint64_t>(layout.id);
  PutText(name);
  End();
}

void RecordWriter::AddBuildId(const Fields& build_id) {
  std::string id(build_id.Text(3).substr(0, kBuildIdSize));
  id.resize(kBuildIdSize + 4);
  Begin(perf::kRecordBuildId, build_id[1] & ~uint64_t{perf::kMiscBuildIdSize});
  Put<uint32_t>(build_id[2]);
  bytes_ += id;
  PutText(build_id.Name(4));
  End();
}

void RecordWriter::AddMetadata(const Fields& strings) {
  // Its first fields are these features, in their order.
  for (uint64_t feature = perf::kFeatureHostname; feature <= perf::kFeatureArch; ++feature) {
    const absl::string_view text = strings.Message(1 + feature - perf::kFeatureHostname).Text(1);
    if (text.empty()) continue;
    Begin(perf::kRecordFeature);
    Put<uint64_t>(feature);
    PutCountedText(text);
    End();
  }
  const std::vector<absl::string_view> words = strings.Texts(7);
  if (words.empty()) return;
  Begin(perf::kRecordFeature);
  Put<uint64_t>(perf::kFeatureCmdline);
  Put<uint32_t>(words.size());
  for (const absl::string_view word : words) PutCountedText(strings.Of(word).Text(1));
  End();
}

void RecordWriter::PutCounters(const Fields& read, uint64_t format) {
  const bool is_group = (format & perf::kReadGroup) != 0;
  std::vector<absl::string_view> counters = read.Texts(3);
  if (!is_group) counters.resize(1);
  Put<uint64_t>(is_group ? counters.size() : read.Of(counters[0])[1]);
  if ((format & perf::kReadTimeEnabled) != 0) Put<uint64_t>(read[1]);
  if ((format & perf::kReadTimeRunning) != 0) Put<uint64_t>(read[2]);
  for (const absl::string_view counter : counters) {
    if (is_group) Put<uint64_t>(read.Of(counter)[1]);
    if ((format & perf::kReadId) != 0) Put<uint64_t>(read.Of(counter)[2]);
  }
}

void RecordWriter::PutSample(const Fields& sample) {
  const uint64_t id = attr_count_ == 1 ? first_.id : sample[6];
  const auto found = layouts_.find(id);
  const Layout& layout = found == layouts_.end() ? first_ : found->second;
  const auto has = [&](uint64_t field) { return (layout.fields & field) != 0; };
  Put<uint64_t>(id);
  if (has(perf::kSampleIp)) Put<uint64_t>(sample[1]);
  if (has(perf::kSampleTid)) PutPair(sample[2], sample[3]);
  if (has(perf::kSampleTime)) Put<uint64_t>(sample[4]);
  if (has(perf::kSampleCpu)) PutPair(sample[9], 0);
  if (has(perf::kSamplePeriod)) Put<uint64_t>(sample[8]);
  if (has(perf::kSampleRead)) PutCounters(sample.Message(18), layout.read_format);
  if (has(perf::kSampleCallchain)) {
    const std::vector<uint64_t> chain = sample.Numbers(11);
    Put<uint64_t>(chain.size());
    for (const uint64_t address : chain) Put<uint64_t>(address);
  }
  if (has(perf::kSampleBranchStack)) {
    const std::vector<absl::string_view> branches = sample.Texts(12);
    Put<uint64_t>(branches.size());
    for (const absl::string_view bytes : branches) {
      const Fields branch = sample.Of(bytes);
      for (const uint64_t word : {branch[1], branch[2], uint64_t{0}}) Put<uint64_t>(word);
    }
  }
  if (has(perf::kSampleWeight)) Put<uint64_t>(sample[15]);
  if (has(perf::kSampleDataSrc)) Put<uint64_t>(sample[16]);
}

void RecordWriter::PutMap(const Fields& map, bool has_inode) {
  PutPair(map[1], map[2]);
  for (const uint64_t word : {map[3], map[4], map[5]}) Put<uint64_t>(word);
  if (has_inode) {
    PutPair(map[9], map[10]);
    Put<uint64_t>(map[11]);
    Put<uint64_t>(map[12]);
    PutPair(map[13], map[14]);
  }
  PutText(map.Name(6));
}

void RecordWriter::PutTrailer(const Fields& info, uint64_t time) {
  if (!first_.has_trailer) return;
  if ((first_.fields & perf::kSampleTid) != 0) PutPair(info[1], info[2]);
  if ((first_.fields & perf::kSampleTime) != 0) Put<uint64_t>(info[3] != 0 ? info[3] : time);
  if ((first_.fields & perf::kSampleCpu) != 0) PutPair(info[5], 0);
  Put<uint64_t>(first_.id);
}

void RecordWriter::AddEvent(const Fields& event) {
  const Fields header = event.Message(1);
  const uint64_t type = header[1];
  const uint64_t misc = header[2];
  const uint64_t time = event[10];
  if (type == perf::kRecordSample) {
    Begin(type, misc);
    PutSample(event.Message(3));
  } else if (type == perf::kRecordMmap || type == perf::kRecordMmap2) {
    // Where the kernel gave a build ID, the fields of the inode are empty.
    const Fields map = event.Message(2);
    Begin(type, misc & ~uint64_t{perf::kMiscMmapBuildId});
    PutMap(map, type == perf::kRecordMmap2);
    PutTrailer(map.Message(8), time);
  } else if (type == perf::kRecordComm) {
    const Fields comm = event.Message(4);
    Begin(type, misc);
    PutPair(comm[1], comm[2]);
    PutText(comm.Name(3));
    PutTrailer(comm.Message(6), time);
  } else if (type == perf::kRecordFork || type == perf::kRecordExit) {
    // Old files keep an exit in the field of a fork.
    const Fields task = event.Message(event.Text(9).empty() ? 5 : 9);
    Begin(type, misc);
    PutPair(task[1], task[2]);
    PutPair(task[3], task[4]);
    Put<uint64_t>(task[5]);
    PutTrailer(task.Message(11), time);
  } else if (type == perf::kRecordLost) {
    const Fields lost = event.Message(6);
    Begin(type, misc);
    Put<uint64_t>(lost[1]);
    Put<uint64_t>(lost[2]);
    PutTrailer(lost.Message(3), time);
  } else if (type == perf::kRecordLostSamples) {
    const Fields lost = event.Message(14);
    Begin(type, misc);
    Put<uint64_t>(lost[1]);
    PutTrailer(lost.Message(2), time);
  } else {
    return;
  }
  End();
}

}  // namespace profconv::quipper
