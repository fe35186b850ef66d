#include "base/io/text_decoders.h"

#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <string>
#include <utility>

#include "base/status.h"

namespace profconv {
namespace {

constexpr size_t kChunkSize = size_t{1} << 16;

// Rewrites another layer a chunk at a time.
class TextDecoder : public ByteSource {
 public:
  explicit TextDecoder(std::unique_ptr<ByteSource> rest) : rest_(std::move(rest)) {}

  absl::StatusOr<size_t> ReadSome(char* buffer, size_t size) final {
    while (given_ == decoded_.size()) {
      decoded_.clear();
      given_ = 0;
      encoded_.erase(0, Decode(encoded_, ended_, decoded_));
      if (ended_ || !decoded_.empty()) break;
      char chunk[kChunkSize];
      ASSIGN_OR_RETURN(const size_t got, rest_->ReadSome(chunk, sizeof chunk));
      encoded_.append(chunk, got);
      ended_ = got == 0;
    }
    const size_t got = decoded_.copy(buffer, size, given_);
    given_ += got;
    return got;
  }

 private:
  // Appends to `out`, and gives the number of bytes used. What cannot be decoded without the bytes
  // that follow is left, unless this is the end.
  virtual size_t Decode(std::string& text, bool at_end, std::string& out) = 0;

  std::string encoded_;
  std::unique_ptr<ByteSource> rest_;
  std::string decoded_;
  size_t given_ = 0;  // Of `decoded_`.
  bool ended_ = false;
};

class Utf16Decoder : public TextDecoder {
 public:
  Utf16Decoder(std::unique_ptr<ByteSource> rest, iconv_t converter)
      : TextDecoder(std::move(rest)), converter_(converter) {}
  ~Utf16Decoder() override { iconv_close(converter_); }

 private:
  size_t Decode(std::string& text, bool at_end, std::string& out) override {
    char* from = text.data();
    size_t left = text.size();
    while (left > 0) {
      char piece[4096];
      char* to = piece;
      size_t room = sizeof piece;
      const bool is_stuck = iconv(converter_, &from, &left, &to, &room) != 0 && errno != E2BIG;
      const bool needs_more = is_stuck && errno == EINVAL && !at_end;
      out.append(piece, to);
      if (needs_more) break;
      if (!is_stuck) continue;
      out += "\ufffd";
      const size_t skipped = std::min<size_t>(left, 2);
      from += skipped;
      left -= skipped;
    }
    return text.size() - left;
  }

  iconv_t converter_;
};

class CrDecoder : public TextDecoder {
 public:
  using TextDecoder::TextDecoder;

 private:
  size_t Decode(std::string& text, bool /*at_end*/, std::string& out) override {
    for (const char byte : text) {
      if (byte != '\n' || !after_cr_) out += byte == '\r' ? '\n' : byte;
      after_cr_ = byte == '\r';
    }
    return text.size();
  }

  bool after_cr_ = false;
};

}  // namespace

std::unique_ptr<ByteSource> DecodeUtf16(std::unique_ptr<ByteSource> source) {
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<intptr_t>(converter) == -1) return nullptr;
  return std::make_unique<Utf16Decoder>(std::move(source), converter);
}

std::unique_ptr<ByteSource> DecodeCrLines(std::unique_ptr<ByteSource> source) {
  return std::make_unique<CrDecoder>(std::move(source));
}

}  // namespace profconv
