#include "base/io/gzip_writer.h"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <zlib.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>

#include "base/concurrency/ordered_pipeline.h"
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

struct Member {
  absl::FunctionRef<std::string(size_t)> produce;
  Sink& sink;
  uint32_t crc = 0;
  uint32_t size = 0;  // Modulo 2^32, as the format has it.
  absl::Status status;
  std::atomic<bool> failed = false;
};

class PieceJob : public OrderedPipeline::Job {
 public:
  PieceJob(Member& member, size_t index) : member_(member), index_(index) {}

  void Run(int /*worker*/) override {
    std::string piece = member_.produce(index_);
    size_ = piece.size();
    crc_ = libdeflate_crc32(0, piece.data(), piece.size());
    blocks_ = DeflatePiece(piece);
  }

  void Commit() override {
    if (member_.failed) return;
    member_.status = blocks_.ok() ? member_.sink.Write(*blocks_) : blocks_.status();
    member_.failed = !member_.status.ok();
    member_.crc = crc32_combine(member_.crc, crc_, static_cast<z_off_t>(size_));
    member_.size += size_;
  }

 private:
  Member& member_;
  size_t index_;
  size_t size_ = 0;
  uint32_t crc_ = 0;
  absl::StatusOr<std::string> blocks_;
};

}  // namespace

absl::Status WriteGzip(size_t count, absl::FunctionRef<std::string(size_t)> produce, int threads,
                       Sink& sink) {
  RETURN_IF_ERROR(sink.Write(kHeader));
  Member member = {produce, sink};
  {
    OrderedPipeline pipeline(threads);
    for (size_t i = 0; i < count && !member.failed; ++i) {
      pipeline.Submit(std::make_unique<PieceJob>(member, i));
    }
  }
  RETURN_IF_ERROR(member.status);
  std::string end(kFinalBlock);
  for (const uint32_t word : {member.crc, member.size}) {
    for (int shift = 0; shift < 32; shift += 8) end += static_cast<char>(word >> shift);
  }
  return sink.Write(end);
}

}  // namespace profconv
