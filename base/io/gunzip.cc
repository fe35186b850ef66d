#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "base/input.h"
#include "base/io/byte_source.h"
#include "base/status.h"

namespace profconv {
namespace {

constexpr size_t kBufferSize = size_t{1} << 16;
constexpr uint64_t kAlwaysAllowed = uint64_t{1} << 30;

class GzipSource : public ByteSource {
 public:
  GzipSource(std::string start, std::unique_ptr<ByteSource> rest, std::string name)
      : buffer_(std::move(start)), rest_(std::move(rest)), name_(std::move(name)) {
    SetInput(buffer_.size());
    if (inflateInit2(&stream_, 16 + MAX_WBITS) != Z_OK) fault_ = FileError(name_, ENOMEM);
  }

  ~GzipSource() override { inflateEnd(&stream_); }

  absl::StatusOr<size_t> ReadSome(char* buffer, size_t size) override {
    const auto room = static_cast<uInt>(std::min<size_t>(size, size_t{1} << 30));
    stream_.next_out = reinterpret_cast<Bytef*>(buffer);
    stream_.avail_out = room;
    while (stream_.avail_out == room && fault_.ok() && !ended_) fault_ = Step();
    const size_t got = room - stream_.avail_out;
    if (got == 0 && !fault_.ok()) return fault_;
    expanded_ += got;
    // Against the file's own size, since the factors of nested layers would multiply.
    if (expanded_ > kAlwaysAllowed && expanded_ / Input::kMaxExpansion > stored_bytes()) {
      return absl::ResourceExhaustedError(
          absl::StrCat(name_, ": the gzip data expands past the limit of ", Input::kMaxExpansion,
                       " times its size; if it is a real profile, gunzip it first"));
    }
    return got;
  }

  uint64_t stored_bytes() const override { return rest_->stored_bytes(); }

 private:
  void SetInput(size_t size) {
    stream_.next_in = reinterpret_cast<Bytef*>(buffer_.data());
    stream_.avail_in = static_cast<uInt>(size);
    compressed_ += size;
  }

  absl::Status Step() {
    if (stream_.avail_in == 0) {
      buffer_.resize(kBufferSize);
      ASSIGN_OR_RETURN(const size_t got, rest_->ReadSome(buffer_.data(), buffer_.size()));
      SetInput(got);
    }
    if (between_members_) {
      // As in gzip itself, whatever follows the last member is padding.
      ended_ = stream_.avail_in == 0 || *stream_.next_in != 0x1f;
      if (ended_) return absl::OkStatus();
      inflateReset(&stream_);
    }
    const int result = inflate(&stream_, Z_NO_FLUSH);
    between_members_ = result == Z_STREAM_END;
    if (result == Z_OK || result == Z_STREAM_END) return absl::OkStatus();
    return absl::DataLossError(
        absl::StrCat(name_, ": the gzip data is ", result == Z_BUF_ERROR ? "cut short" : "damaged",
                     " at byte ", compressed_ - stream_.avail_in, "; copy the file again"));
  }

  std::string buffer_;
  std::unique_ptr<ByteSource> rest_;
  std::string name_;
  z_stream stream_ = {};
  uint64_t compressed_ = 0;
  uint64_t expanded_ = 0;
  bool between_members_ = false;
  bool ended_ = false;
  absl::Status fault_;
};

}  // namespace

std::unique_ptr<ByteSource> Gunzip(std::string start, std::unique_ptr<ByteSource> rest,
                                   std::string name) {
  return std::make_unique<GzipSource>(std::move(start), std::move(rest), std::move(name));
}

}  // namespace profconv
