#include "base/io/gzip_writer.h"

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/io/decompress.h"
#include "base/status.h"

namespace profconv {
namespace {

// No name, no time, fastest compression, Unix.
constexpr absl::string_view kHeader("\x1f\x8b\x08\0\0\0\0\0\x04\x03", 10);
constexpr absl::string_view kFinalBlock("\x03\0", 2);

// Without a history, ISA-L 2.30 mixes its own address into its first hash, so that the output may
// differ between runs. This many bytes of each piece are stored as they are, to be that history.
constexpr size_t kHistorySize = 16;

struct Compressor {
  isal_zstream stream;
  uint8_t scratch[ISAL_DEF_LVL1_DEFAULT];
};

std::string StoredBlock(absl::string_view bytes) {
  const auto size = static_cast<char>(bytes.size());
  return std::string{'\0', size, '\0', static_cast<char>(~size), '\xff'}.append(bytes.data(),
                                                                                bytes.size());
}

// Deflate blocks that end on a byte boundary and are not final, so that more can follow.
absl::StatusOr<std::string> DeflatePiece(std::string& piece) {
  const size_t history = std::min(kHistorySize, piece.size());
  std::string blocks = StoredBlock({piece.data(), history});
  if (history == piece.size()) return blocks;

  const std::unique_ptr<Compressor> compressor(new Compressor);  // Not zeroed: it is large.
  isal_zstream& stream = compressor->stream;
  isal_deflate_init(&stream);
  stream.level = 1;
  stream.level_buf = compressor->scratch;
  stream.level_buf_size = sizeof compressor->scratch;
  stream.flush = SYNC_FLUSH;
  auto* const bytes = reinterpret_cast<uint8_t*>(piece.data());
  int result = isal_deflate_set_dict(&stream, bytes, history);
  stream.next_in = bytes + history;
  stream.avail_in = piece.size() - history;
  for (bool is_done = false; !is_done && result == COMP_OK;) {
    const size_t room = piece.size() / 3 + 1024;
    blocks.resize(blocks.size() + room);
    stream.next_out = reinterpret_cast<uint8_t*>(&blocks[blocks.size() - room]);
    stream.avail_out = room;
    result = isal_deflate(&stream);
    blocks.resize(blocks.size() - stream.avail_out);
    is_done = stream.avail_in == 0 && stream.internal_state.state == ZSTATE_NEW_HDR;
  }
  if (result != COMP_OK) return absl::InternalError(absl::StrCat("ISA-L failed with ", result));
  return blocks;
}

}  // namespace

class GzipWriter::Piece : public OrderedPipeline::Job {
 public:
  Piece(GzipWriter& writer, std::function<std::string()> produce)
      : writer_(writer), produce_(std::move(produce)) {}

  void Run(int /*worker*/) override {
    plain_ = produce_();
    blocks_ = DeflatePiece(plain_);
  }

  void Commit() override {
    if (writer_.failed_) return;
    writer_.status_ = blocks_.ok() ? writer_.sink_.Write(*blocks_) : blocks_.status();
    writer_.failed_ = !writer_.status_.ok();
    writer_.crc_ = Crc32(plain_, writer_.crc_);
    writer_.size_ += plain_.size();
  }

 private:
  GzipWriter& writer_;
  std::function<std::string()> produce_;
  std::string plain_;
  absl::StatusOr<std::string> blocks_;
};

absl::Status GzipWriter::Write(absl::string_view bytes) {
  constexpr size_t kPieceSize = size_t{256} << 10;
  while (pending_.size() + bytes.size() >= kPieceSize) {
    const size_t taken = kPieceSize - pending_.size();
    absl::StrAppend(&pending_, bytes.substr(0, taken));
    bytes.remove_prefix(taken);
    RETURN_IF_ERROR(Flush());
  }
  pending_.append(bytes.data(), bytes.size());
  return absl::OkStatus();
}

absl::Status GzipWriter::WritePiece(std::function<std::string()> produce) {
  RETURN_IF_ERROR(Flush());
  if (!std::exchange(has_header_, true)) RETURN_IF_ERROR(sink_.Write(kHeader));
  pipeline_.Submit(std::make_unique<Piece>(*this, std::move(produce)));
  if (!failed_) return absl::OkStatus();
  pipeline_.Wait();
  return status_;
}

absl::Status GzipWriter::Flush() {
  if (pending_.empty()) return absl::OkStatus();
  return WritePiece([piece = std::exchange(pending_, {})]() mutable { return std::move(piece); });
}

absl::Status GzipWriter::Finish() {
  RETURN_IF_ERROR(Flush());
  pipeline_.Wait();
  RETURN_IF_ERROR(status_);
  std::string end = absl::StrCat(has_header_ ? "" : kHeader, kFinalBlock);
  for (const uint32_t word : {crc_, size_}) {
    for (int shift = 0; shift < 32; shift += 8) end += static_cast<char>(word >> shift);
  }
  return sink_.Write(end);
}

}  // namespace profconv
