#include "base/io/decompress.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <zstd.h>

#include <algorithm>
#include <new>

namespace profconv {
namespace {

// ISA-L counts in 32 bits.
uint32_t Clamped(size_t size) { return std::min<size_t>(size, size_t{1} << 30); }

class Inflater : public Decompressor {
 public:
  explicit Inflater(bool is_gzip) : is_gzip_(is_gzip) { StartMember(); }

  absl::StatusOr<size_t> Produce(absl::string_view& packed, absl::Span<char> room) override {
    while (!is_damaged_) {
      if (is_whole()) {
        // As in gzip itself, whatever follows the last member is padding.
        in_padding_ = in_padding_ || !is_gzip_ || (!packed.empty() && packed.front() != '\x1f');
        if (in_padding_) packed.remove_prefix(packed.size());
        if (packed.empty()) return 0;
        StartMember();
      }
      const size_t made = Step(packed, room);
      if (made > 0 || (packed.empty() && !is_damaged_)) return made;
    }
    return absl::DataLossError("damaged");
  }

  bool is_whole() const override { return state_.block_state == ISAL_BLOCK_FINISH && !is_damaged_; }

 private:
  void StartMember() {
    isal_inflate_init(&state_);
    isal_gzip_header_init(&header_);
    in_header_ = is_gzip_;
    state_.crc_flag = is_gzip_ ? ISAL_GZIP_NO_HDR_VER : ISAL_ZLIB;
  }

  size_t Step(absl::string_view& packed, absl::Span<char> room) {
    state_.next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(packed.data()));
    state_.avail_in = Clamped(packed.size());
    state_.next_out = reinterpret_cast<uint8_t*>(room.data());
    state_.avail_out = Clamped(room.size());
    // isal_inflate can read the header too, but forgets its flags if it comes in two parts.
    const int result = in_header_ ? isal_read_gzip_header(&state_, &header_) : ISAL_DECOMP_OK;
    in_header_ = result == ISAL_END_INPUT;
    is_damaged_ =
        !in_header_ && (result != ISAL_DECOMP_OK || isal_inflate(&state_) != ISAL_DECOMP_OK);
    // After some errors ISA-L has stepped back past the start of what it was given.
    if (state_.avail_in > packed.size() || state_.avail_out > room.size()) {
      is_damaged_ = true;
      return 0;
    }
    packed.remove_prefix(Clamped(packed.size()) - state_.avail_in);
    return Clamped(room.size()) - state_.avail_out;
  }

  const bool is_gzip_;
  inflate_state state_;
  isal_gzip_header header_ = {};
  bool in_header_ = false;
  bool in_padding_ = false;
  bool is_damaged_ = false;
};

class ZstdDecoder : public Decompressor {
 public:
  ZstdDecoder() {
    if (stream_ == nullptr) throw std::bad_alloc();
  }

  absl::StatusOr<size_t> Produce(absl::string_view& packed, absl::Span<char> room) override {
    if (is_whole_ && packed.empty()) return 0;
    ZSTD_inBuffer input = {packed.data(), packed.size(), 0};
    ZSTD_outBuffer output = {room.data(), room.size(), 0};
    do {
      const size_t result = ZSTD_decompressStream(stream_.get(), &output, &input);
      if (ZSTD_isError(result) != 0) return absl::DataLossError(ZSTD_getErrorName(result));
      is_whole_ = result == 0;
    } while (output.pos == 0 && input.pos < input.size);
    packed.remove_prefix(input.pos);
    return output.pos;
  }

  bool is_whole() const override { return is_whole_; }

 private:
  std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> stream_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  bool is_whole_ = true;
};

}  // namespace

std::unique_ptr<Decompressor> Decompressor::New(Codec codec) {
  if (codec == Codec::kZstd) return std::make_unique<ZstdDecoder>();
  return std::make_unique<Inflater>(codec == Codec::kGzip);
}

bool DecompressInto(Codec codec, absl::string_view packed, absl::Span<char> room) {
  const std::unique_ptr<Decompressor> decompressor = Decompressor::New(codec);
  while (!room.empty()) {
    const size_t made = decompressor->Produce(packed, room).value_or(0);
    if (made == 0) return false;
    room.remove_prefix(made);
  }
  char beyond = 0;
  return decompressor->Produce(packed, {&beyond, 1}).value_or(1) == 0 && decompressor->is_whole();
}

uint32_t Crc32(absl::string_view bytes, uint32_t crc) {
  return crc32_gzip_refl(crc, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
}

}  // namespace profconv
