#include "converters/perf/format/record_stream.h"

#include <zstd.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/types/span.h"

namespace profconv::perf {
namespace {

constexpr size_t kBlockSize = size_t{1} << 20;
constexpr size_t kMaxRecordSize = size_t{1} << 16;
// The formats come first. Old versions of perf append all of kallsyms.
constexpr size_t kMaxTracingData = size_t{16} << 20;
// An idle thread's stack copies of 64 KiB shrink about 3,000 times.
constexpr uint64_t kMaxExpansion = 8192;

class MappedSource : public BlockSource {
 public:
  MappedSource(const Input& input, absl::string_view bytes) : input_(input), rest_(bytes) {}

  bool Extend(absl::string_view& window) override {
    if (rest_.empty()) return false;
    const size_t more = std::min(kBlockSize, rest_.size());
    window = {rest_.data() - window.size(), window.size() + more};
    rest_.remove_prefix(more);
    owner_ =
        BlockOwner(window.begin(), [&input = input_, window](const void*) { input.Evict(window); });
    return true;
  }

 private:
  const Input& input_;
  absl::string_view rest_;
};

// Appends to a block while other threads read its earlier records, and starts a new one when full.
class BufferedSource : public BlockSource {
 public:
  bool Extend(absl::string_view& window) final {
    if (room_.size() < kMaxRecordSize) {
      std::shared_ptr<char[]> block(new char[kBlockSize]);
      room_ = absl::MakeSpan(block.get(), kBlockSize);
      room_.remove_prefix(window.copy(block.get(), window.size()));
      owner_ = std::move(block);
    }
    const size_t got = Produce(room_);
    window = {room_.data() - window.size(), window.size() + got};
    room_.remove_prefix(got);
    return got > 0;
  }

 private:
  virtual size_t Produce(absl::Span<char> room) = 0;

  absl::Span<char> room_;
};

class StreamedSource : public BufferedSource {
 public:
  explicit StreamedSource(Input& input) : input_(input) {}

  void AwaitEnd() override {
    if (spooled_ || !status_.ok()) return;
    const absl::StatusOr<absl::string_view> rest = input_.ReadWhole(&spool_fault_);
    spooled_ = rest.value_or("");
    status_ = rest.status();
  }

 private:
  size_t Produce(absl::Span<char> room) override {
    if (spooled_) {
      const size_t size = spooled_->copy(room.data(), room.size());
      input_.Evict(spooled_->substr(0, size));
      spooled_->remove_prefix(size);
      if (size == 0) status_ = spool_fault_;
      return size;
    }
    const absl::StatusOr<size_t> got = input_.Read(room.data(), room.size());
    status_ = got.status();
    return got.value_or(0);
  }

  Input& input_;
  std::optional<absl::string_view> spooled_;
  absl::Status spool_fault_;
};

}  // namespace

// The one zstd stream that runs through all the compressed records of a file.
class Decompressor : public BufferedSource {
 public:
  void Feed(absl::string_view bytes) { input_ = {bytes.data(), bytes.size(), 0}; }

 private:
  size_t Produce(absl::Span<char> room) override {
    ZSTD_outBuffer output = {room.data(), room.size(), 0};
    do {
      const size_t result = ZSTD_decompressStream(stream_.get(), &output, &input_);
      if (ZSTD_isError(result) != 0) status_ = absl::DataLossError(ZSTD_getErrorName(result));
    } while (status_.ok() && output.pos == 0 && input_.pos < input_.size);
    return output.pos;
  }

  std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> stream_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  ZSTD_inBuffer input_ = {};
};

std::unique_ptr<BlockSource> MappedBlocks(const Input& input, absl::string_view bytes) {
  return std::make_unique<MappedSource>(input, bytes);
}

std::unique_ptr<BlockSource> StreamedBlocks(Input& input) {
  return std::make_unique<StreamedSource>(input);
}

RecordStream::RecordStream(const Input& input, std::unique_ptr<BlockSource> source, ByteOrder order,
                           uint64_t offset)
    : input_(&input),
      source_(std::move(source)),
      order_(order),
      offset_(offset),
      owner_(&source_->owner()) {}

RecordStream::RecordStream(RecordStream&&) noexcept = default;
RecordStream::~RecordStream() = default;

absl::Status RecordStream::status() const {
  if (!refusal_.ok()) return refusal_;
  return absl::IsDataLoss(source_->status()) ? absl::OkStatus() : source_->status();
}

bool RecordStream::NextSlowly(Record& record) {
  while (true) {
    if (payload_ > 0) {
      SkipPayload();
    } else if (inside_ && NextDecompressed(record)) {
      return true;
    }
    if (!damage_.empty()) return false;
    inside_ = false;
    owner_ = &source_->owner();
    if (!NextIn(*source_, window_, record)) {
      const bool is_whole = window_.empty() && decompressed_.empty() && source_->status().ok();
      if (is_whole) return false;
      Damaged("is cut short");
      inside_ = FeedCutRecord();
      continue;
    }
    Advance(record.bytes.size());

    ByteReader body = record.Body(order_);
    if (record.type == kRecordAuxtrace) payload_ = body.U64();
    if (record.type == kRecordTracingData) {
      payload_ = (uint64_t{body.U32()} + 7) & ~uint64_t{7};
      tracing_record_ = std::string(record.bytes.substr(0, kRecordHeaderSize));
      SkipPayload(&tracing_record_);
      record.bytes = tracing_record_;
      if (!damage_.empty()) return false;
    }
    inside_ = payload_ > 0;
    if (record.type != kRecordCompressed && record.type != kRecordCompressed2) return true;

    Feed(record.type == kRecordCompressed ? body.rest() : body.Bytes(body.U64()));
    if (!body.ok()) return Damaged("has a damaged compressed record");
    inside_ = true;
  }
}

void RecordStream::Feed(absl::string_view compressed) {
  if (decompressor_ == nullptr) decompressor_ = std::make_unique<Decompressor>();
  decompressor_->Feed(compressed);
}

// The zstd blocks before a cut can hold thousands of whole samples.
bool RecordStream::FeedCutRecord() {
  ByteReader reader(window_, order_);
  const uint32_t type = reader.U32();
  reader.Skip(2);
  const bool is_cut = reader.U16() > window_.size();
  const uint64_t size = type == kRecordCompressed2 ? reader.U64() : window_.size();
  if (!reader.ok() || !is_cut || (type != kRecordCompressed && type != kRecordCompressed2)) {
    return false;
  }
  Feed(reader.rest().substr(0, size));
  return true;
}

bool RecordStream::NextIn(BlockSource& source, absl::string_view& window, Record& record) {
  while (!Cut(window, record)) {
    if (window.size() >= kRecordHeaderSize &&
        Load<uint16_t>(window.data() + 6, order_) < kRecordHeaderSize) {
      return Damaged("has a damaged record");
    }
    if (!source.status().ok() || !source.Extend(window)) return false;
  }
  return true;
}

bool RecordStream::NextDecompressed(Record& record) {
  if (!NextIn(*decompressor_, decompressed_, record)) {
    return decompressor_->status().ok() ? false : Damaged("has a damaged compressed record");
  }
  decompressed_.remove_prefix(record.bytes.size());
  decompressed_size_ += record.bytes.size();
  if (decompressed_size_ > Input::kAlwaysUnpacked &&
      (decompressed_size_ - Input::kAlwaysUnpacked) / kMaxExpansion > input_->stored_position()) {
    refusal_ = absl::ResourceExhaustedError(
        absl::StrCat(input_->name(), ": its compressed records expand past the limit of ",
                     kMaxExpansion, " times the file's size"));
    return Damaged("expands too far");
  }
  owner_ = &decompressor_->owner();
  return true;
}

void RecordStream::SkipPayload(std::string* copy) {
  while (true) {
    const size_t size = std::min<uint64_t>(payload_, window_.size());
    if (copy != nullptr && copy->size() < kMaxTracingData)
      absl::StrAppend(copy, window_.substr(0, size));
    Advance(size);
    payload_ -= size;
    if (payload_ == 0) return;
    if (!source_->Extend(window_)) {
      Damaged("is cut short");
      return;
    }
  }
}

bool RecordStream::Damaged(absl::string_view how) {
  if (damage_.empty()) damage_ = absl::StrCat(how, " at byte ", offset_);
  return false;
}

}  // namespace profconv::perf
