#include <utility>

#include "base/io/byte_reader.h"
#include "base/io/byte_source.h"
#include "base/status.h"

namespace profconv {
namespace {

constexpr size_t kChunkSize = size_t{1} << 16;
constexpr uint32_t kReplacementCharacter = 0xfffd;

// Rewrites another layer a chunk at a time.
class TextDecoder : public ByteSource {
 public:
  TextDecoder(std::string start, std::unique_ptr<ByteSource> rest)
      : encoded_(std::move(start)), rest_(std::move(rest)) {}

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

  uint64_t stored_bytes() const final { return rest_->stored_bytes(); }

 private:
  // Appends to `out`, and gives the number of bytes used. What cannot be decoded without the bytes
  // that follow is left, unless this is the end.
  virtual size_t Decode(absl::string_view text, bool at_end, std::string& out) = 0;

  std::string encoded_;
  std::unique_ptr<ByteSource> rest_;
  std::string decoded_;
  size_t given_ = 0;  // Of `decoded_`.
  bool ended_ = false;
};

void AppendUtf8(uint32_t code, std::string& out) {
  constexpr uint32_t kLeads[] = {0, 0xc0, 0xe0, 0xf0};
  int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  out += static_cast<char>(kLeads[more] | code >> 6 * more);
  while (more-- > 0) out += static_cast<char>(0x80 | (code >> 6 * more & 0x3f));
}

class Utf16Decoder : public TextDecoder {
 public:
  Utf16Decoder(const std::string& start, std::unique_ptr<ByteSource> rest)
      : TextDecoder(start.substr(2), std::move(rest)),
        order_(start.front() == '\xff' ? ByteOrder::kLittle : ByteOrder::kBig) {}

 private:
  size_t Decode(absl::string_view text, bool at_end, std::string& out) override {
    ByteReader reader(text, order_);
    while (reader.remaining() >= (at_end ? 1 : 4)) {
      uint32_t code = reader.U16();
      const uint32_t next = ByteReader(reader).U16();
      if ((code & 0xfc00) == 0xd800 && (next & 0xfc00) == 0xdc00) {
        code = 0x10000 + ((code & 0x3ff) << 10 | (reader.U16() & 0x3ff));
      } else if ((code & 0xf800) == 0xd800 || !reader.ok()) {
        code = kReplacementCharacter;
      }
      AppendUtf8(code, out);
    }
    return reader.position();
  }

  ByteOrder order_;
};

class CrDecoder : public TextDecoder {
 public:
  using TextDecoder::TextDecoder;

 private:
  size_t Decode(absl::string_view text, bool /*at_end*/, std::string& out) override {
    for (const char byte : text) {
      if (byte != '\n' || !after_cr_) out += byte == '\r' ? '\n' : byte;
      after_cr_ = byte == '\r';
    }
    return text.size();
  }

  bool after_cr_ = false;
};

}  // namespace

std::unique_ptr<ByteSource> DecodeUtf16(const std::string& start,
                                        std::unique_ptr<ByteSource> rest) {
  return std::make_unique<Utf16Decoder>(start, std::move(rest));
}

std::unique_ptr<ByteSource> DecodeCrLines(std::string start, std::unique_ptr<ByteSource> rest) {
  return std::make_unique<CrDecoder>(std::move(start), std::move(rest));
}

}  // namespace profconv
