#ifndef PROFCONV_CONVERTERS_PERF_FORMAT_RECORD_STREAM_H_
#define PROFCONV_CONVERTERS_PERF_FORMAT_RECORD_STREAM_H_

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "base/containers/hash_index.h"
#include "base/input.h"
#include "base/io/byte_reader.h"
#include "converters/perf/format/abi.h"

namespace profconv::perf {

struct Record {
  uint32_t type = 0;
  uint16_t misc = 0;
  absl::string_view bytes;  // With the header.

  ByteReader Body(ByteOrder order) const {
    return ByteReader(bytes.substr(kRecordHeaderSize), order);
  }
};

// Keeps the bytes of some records in memory.
using BlockOwner = std::shared_ptr<const void>;

// Bytes that come a block at a time.
class BlockSource {
 public:
  virtual ~BlockSource() = default;

  // Makes `window`, which is the unread end of the last block, longer; it may move. Gives false if
  // no more bytes are there for now.
  virtual bool Extend(absl::string_view& window) = 0;

  // Returns once the writer has ended.
  virtual void AwaitEnd() {}

  const BlockOwner& owner() const { return owner_; }
  const absl::Status& status() const { return status_; }

 protected:
  BlockOwner owner_;
  absl::Status status_;
};

// A part of what `input.ReadWhole()` gave. Its pages are evicted as their last owner goes.
std::unique_ptr<BlockSource> MappedBlocks(const Input& input, absl::string_view bytes);

// The rest of an input, as it arrives.
std::unique_ptr<BlockSource> StreamedBlocks(Input& input);

class Decompressor;

// The records of one file, in place and in file order. Compressed records are replaced by those in
// them, and payloads that lie outside their records are stepped over. The start of tracing data is
// joined to its record.
class RecordStream {
 public:
  // `offset` is where the source starts in the file.
  RecordStream(const Input& input, std::unique_ptr<BlockSource> source, ByteOrder order,
               uint64_t offset);
  RecordStream(RecordStream&&) noexcept;
  ~RecordStream();

  // Gives false at the end. The record lives as long as a copy of the present owner().
  bool Next(Record& record) {
    const bool is_quick = !inside_ && Cut(window_, record) && record.type < kRecordTracingData;
    if (!is_quick) return NextSlowly(record);
    ReadAhead(record.bytes.size());
    Advance(record.bytes.size());
    return true;
  }

  const BlockOwner& owner() const { return *owner_; }

  // Returns once a pipe's writer has ended. The records to come wait in a temporary file.
  void AwaitEnd() { source_->AwaitEnd(); }

  // How far the file is read.
  uint64_t offset() const { return offset_; }

  // Why the records ended early: "is cut short at byte 123". Empty if they did not.
  const std::string& damage() const { return damage_; }

  // An error in reading, as opposed to damage.
  absl::Status status() const;

 private:
  // Whether `bytes` start with a whole record.
  bool Cut(absl::string_view bytes, Record& record) const {
    if (bytes.size() < kRecordHeaderSize) return false;
    const char* const header = bytes.data();
    const size_t size = Load<uint16_t>(header + 6, order_);
    if (size < kRecordHeaderSize || size > bytes.size()) return false;
    record = {Load<uint32_t>(header, order_), Load<uint16_t>(header + 4, order_), {header, size}};
    return true;
  }

  // Each header tells where the next is, so the CPU cannot read ahead by itself. Of large records
  // only the headers are wanted here, and those of a run are mostly equally far apart.
  void ReadAhead(size_t size) const {
    constexpr size_t kDistance = 2048;
    constexpr size_t kLine = 64;
    const auto fetch = [&](size_t at) { Prefetch(window_.data() + std::min(at, window_.size())); };
    if (size > kDistance) return fetch(3 * size);
    for (size_t at = 0; at < size; at += kLine) fetch(kDistance + at);
  }

  void Advance(size_t size) {
    window_.remove_prefix(size);
    offset_ += size;
  }

  bool NextSlowly(Record& record);
  bool NextIn(BlockSource& source, absl::string_view& window, Record& record);
  bool NextDecompressed(Record& record);
  void Feed(absl::string_view compressed);
  bool FeedCutRecord();
  void SkipPayload(std::string* copy = nullptr);
  bool Damaged(absl::string_view how);

  const Input* input_;
  std::unique_ptr<BlockSource> source_;
  ByteOrder order_;
  uint64_t offset_;
  absl::string_view window_;
  const BlockOwner* owner_;

  // While `inside_` a compressed record or a payload, what follows it is left alone.
  bool inside_ = false;
  uint64_t payload_ = 0;
  std::unique_ptr<Decompressor> decompressor_;
  absl::string_view decompressed_;

  uint64_t decompressed_size_ = 0;
  std::string tracing_record_;
  std::string damage_;
  absl::Status refusal_;
};

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_FORMAT_RECORD_STREAM_H_
