#include "base/input.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <optional>
#include <utility>

#include "absl/strings/match.h"
#include "base/io/byte_source.h"
#include "base/io/file.h"
#include "base/io/text_decoders.h"
#include "base/io/unpack.h"
#include "base/status.h"
#include "base/text.h"

namespace profconv {
namespace {

constexpr size_t kReadSize = size_t{1} << 16;
constexpr size_t kSpoolSize = size_t{1} << 20;
// A gzipped profile in a compressed tar has three, and gzipping that again is a common slip.
constexpr int kMaxLayers = 4;

// The sizes that the limit on expansion compares.
struct Expansion {
  uint64_t stored = 0;  // What the lowest layer has given. Nested layers' factors would multiply.
  uint64_t max_factor = Input::kMaxExpansion;
};

off_t RegularFileSize(int fd) {
  struct stat info = {};
  return fstat(fd, &info) == 0 && S_ISREG(info.st_mode) ? info.st_size : 0;
}

class DescriptorSource : public ByteSource {
 public:
  DescriptorSource(int fd, std::string name, Expansion& expansion)
      : fd_(fd), name_(std::move(name)), expansion_(expansion) {}

  absl::StatusOr<size_t> ReadSome(char* buffer, size_t size) override {
    ASSIGN_OR_RETURN(const size_t got, profconv::ReadSome(fd_, name_, buffer, size));
    // A text that was cut at a line's end would look whole.
    if (got == 0 && RegularFileSize(fd_) < first_size_) return ShrankError(name_);
    expansion_.stored += got;
    return got;
  }

 private:
  int fd_;
  std::string name_;
  Expansion& expansion_;
  off_t first_size_ = RegularFileSize(fd_);
};

// What was read to recognize an encoding, and then what follows: `rest`, or else `end`.
class ResumedSource : public ByteSource {
 public:
  ResumedSource(std::string start, std::unique_ptr<ByteSource> rest, absl::Status end)
      : start_(std::move(start)), rest_(std::move(rest)), end_(std::move(end)) {}

  absl::StatusOr<size_t> ReadSome(char* buffer, size_t size) override {
    const size_t got = start_.copy(buffer, size, given_);
    given_ += got;
    if (got > 0) return got;
    RETURN_IF_ERROR(end_);
    return rest_ == nullptr ? 0 : rest_->ReadSome(buffer, size);
  }

 private:
  std::string start_;
  size_t given_ = 0;
  std::unique_ptr<ByteSource> rest_;
  absl::Status end_;
};

class LimitedSource : public ByteSource {
 public:
  LimitedSource(std::unique_ptr<ByteSource> source, std::string name, const Expansion& expansion)
      : source_(std::move(source)), name_(std::move(name)), expansion_(expansion) {}

  absl::StatusOr<size_t> ReadSome(char* buffer, size_t size) override {
    ASSIGN_OR_RETURN(const size_t got, source_->ReadSome(buffer, size));
    given_ += got;
    if (given_ <= Input::kAlwaysUnpacked + expansion_.stored * expansion_.max_factor) return got;
    return absl::ResourceExhaustedError(
        absl::StrCat(name_, ": expands past the limit of ", expansion_.max_factor,
                     " times its size; if it is a real profile, unpack it first"));
  }

 private:
  std::unique_ptr<ByteSource> source_;
  std::string name_;
  const Expansion& expansion_;
  uint64_t given_ = 0;
};

}  // namespace

class Input::Reader {
 public:
  Reader(int fd, std::string name)
      : name_(std::move(name)),
        fd_(fd),
        source_(std::make_unique<DescriptorSource>(fd, name_, expansion_)) {
    struct stat info = {};
    if (fstat(fd, &info) != 0) return;
    is_pipe_ = S_ISFIFO(info.st_mode) || S_ISSOCK(info.st_mode);
    is_directory_ = S_ISDIR(info.st_mode);
    if (!is_directory_ && !S_ISREG(info.st_mode)) return;
    modified_nanos_ = info.st_mtim.tv_sec * int64_t{1'000'000'000} + info.st_mtim.tv_nsec;
    if (!is_directory_ && lseek(fd, 0, SEEK_CUR) == 0) plain_size_ = info.st_size;
  }

  Reader(std::string bytes, std::string name)
      : name_(std::move(name)),
        expansion_{bytes.size()},
        buffer_(std::move(bytes)),
        end_(buffer_.size()),
        plain_size_(end_),
        ended_(true) {}

  absl::StatusOr<absl::string_view> Peek(size_t size) {
    AddDecoders();
    Fill(size);
    // Only damage is worth the bytes before it.
    if (!fault_.ok() && end_ - begin_ < (absl::IsDataLoss(fault_) ? 1 : size)) return fault_;
    return buffered();
  }

  void Consume(size_t size) {
    size = std::min(size, end_ - begin_);
    begin_ += size;
    position_ += size;
  }

  absl::StatusOr<size_t> Read(char* buffer, size_t size) {
    AddDecoders();
    size_t got = buffered().copy(buffer, size);
    begin_ += got;
    while (got < size && !ended_) got += Pull(buffer + got, size - got);
    position_ += got;
    if (got == 0 && !fault_.ok()) return fault_;
    return got;
  }

  absl::StatusOr<absl::string_view> ReadWhole(absl::Status* fault) {
    AddDecoders();
    absl::string_view whole;
    if (Map()) {
      whole = mapped_->bytes().substr(std::min<uint64_t>(position_, mapped_->bytes().size()));
    } else {
      Fill(kSpoolSize);
      whole = buffered();
      if (!ended_) {
        ASSIGN_OR_RETURN(whole, Spool());
      }
    }
    begin_ = end_;
    ended_ = true;
    position_ += whole.size();
    if (fault != nullptr && absl::IsDataLoss(fault_)) *fault = std::exchange(fault_, {});
    RETURN_IF_ERROR(fault_);
    return whole;
  }

 private:
  friend class Input;

  absl::string_view buffered() const { return {buffer_.data() + begin_, end_ - begin_}; }

  // Reads once from the source. A fault ends the input, and is kept for when the buffer is empty.
  size_t Pull(char* buffer, size_t size) {
    const absl::StatusOr<size_t> got = source_->ReadSome(buffer, size);
    fault_ = got.status();
    ended_ = got.value_or(0) == 0;
    return got.value_or(0);
  }

  void Fill(size_t size) {
    if (end_ - begin_ >= size || ended_) return;
    std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
    end_ -= std::exchange(begin_, 0);
    while (end_ < size && !ended_) {
      // Grows with what arrives, not with `size`, which may come from damaged input.
      if (buffer_.size() - end_ < kReadSize / 2) buffer_.resize(2 * end_ + kReadSize);
      end_ += Pull(buffer_.data() + end_, buffer_.size() - end_);
    }
  }

  // No binary format that we read starts as any of these encodings does.
  void AddDecoders() {
    if (std::exchange(detected_, true)) return;
    for (int layer = 0; !is_directory_; ++layer) {
      Fill(kPackingPrefixSize);
      const std::optional<Packing> packing = PackingOf(buffered());
      if (!packing) break;
      if (layer == kMaxLayers) {
        return Fail(absl::ResourceExhaustedError(absl::StrCat(
            name_, ": is packed past the limit of ", kMaxLayers, " layers; unpack it first")));
      }
      source_ =
          std::make_unique<LimitedSource>(Unpack(*packing, TakeSource(), name_), name_, expansion_);
    }
    if (StartsWith("\xff\xfe") || StartsWith("\xfe\xff")) {
      source_ = DecodeUtf16(TakeSource());
      if (source_ == nullptr) return Fail(FileError(name_ + ": the converter for UTF-16", errno));
    }
    if (HasCrLines()) source_ = DecodeCrLines(TakeSource());
    while (StartsWith(kByteOrderMark)) Consume(kByteOrderMark.size());
  }

  void Fail(absl::Status fault) {
    end_ = 0;
    ended_ = true;
    fault_ = std::move(fault);
  }

  bool StartsWith(absl::string_view magic) {
    Fill(magic.size());
    return absl::StartsWith(buffered(), magic);
  }

  // Whether the start is text with a CR in it and no LF.
  bool HasCrLines() {
    bool has_cr = false;
    for (size_t i = 0; i < kReadSize; ++i) {
      Fill(i + 1);
      if (i == end_) return fault_.ok() && has_cr;
      const char byte = buffer_[i];
      if (byte != '\r' && byte != '\t' && static_cast<uint8_t>(byte) < ' ') return false;
      has_cr = has_cr || byte == '\r';
    }
    return has_cr;
  }

  // Gives up what was read so far, for a new layer to decode.
  std::unique_ptr<ByteSource> TakeSource() {
    buffer_.resize(std::exchange(end_, 0));
    plain_size_ = 0;
    if (std::exchange(ended_, false)) source_ = nullptr;
    return std::make_unique<ResumedSource>(std::exchange(buffer_, {}), std::move(source_),
                                           std::exchange(fault_, {}));
  }

  // Some file systems cannot map, and their files are read as pipes are.
  bool Map() {
    if (fd_ < 0 || plain_size_ == 0 || mapped_ != nullptr) return false;
    mapped_ = MappedFile::FromDescriptor(fd_, name_).value_or(nullptr);
    return mapped_ != nullptr;
  }

  absl::StatusOr<absl::string_view> Spool() {
    ASSIGN_OR_RETURN(const UniqueFd spool, OpenTemporaryFile());
    const std::string spool_name = absl::StrCat("the temporary copy of ", name_, " in $TMPDIR");
    while (begin_ != end_) {
      RETURN_IF_ERROR(WriteAll(spool.get(), spool_name, buffered()));
      begin_ = end_;
      Fill(kSpoolSize);
    }
    ASSIGN_OR_RETURN(mapped_, MappedFile::FromDescriptor(spool.get(), spool_name));
    return mapped_->bytes();
  }

  std::string name_;
  std::string path_;
  UniqueFd owned_fd_;
  int fd_ = -1;
  bool is_directory_ = false;
  bool is_pipe_ = false;
  int64_t modified_nanos_ = 0;

  Expansion expansion_;
  std::unique_ptr<ByteSource> source_;
  std::string buffer_;
  size_t begin_ = 0;  // The unconsumed part of `buffer_`.
  size_t end_ = 0;
  uint64_t plain_size_ = 0;  // Nonzero only for a whole regular file or string, if not encoded.
  uint64_t position_ = 0;
  bool detected_ = false;
  bool ended_ = false;
  absl::Status fault_;
  std::unique_ptr<MappedFile> mapped_;
};

absl::StatusOr<Input> Input::Open(const std::string& path) {
  if (path == "-") return FromDescriptor(STDIN_FILENO, "standard input");
  UniqueFd fd(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY));
  if (!fd.valid()) return FileError(path, errno);
  Input input = FromDescriptor(fd.get(), path);
  input.reader_->owned_fd_ = std::move(fd);
  input.reader_->path_ = path;
  return input;
}

Input Input::FromDescriptor(int fd, std::string name) {
  return Input(std::make_unique<Reader>(fd, std::move(name)));
}

Input Input::FromBytes(std::string bytes, std::string name) {
  return Input(std::make_unique<Reader>(std::move(bytes), std::move(name)));
}

Input::Input(std::unique_ptr<Reader> reader) : reader_(std::move(reader)) {}
Input::Input(Input&&) noexcept = default;
Input& Input::operator=(Input&&) noexcept = default;
Input::~Input() = default;

const std::string& Input::name() const { return reader_->name_; }
const std::string& Input::path() const { return reader_->path_; }
bool Input::is_pipe() const { return reader_->is_pipe_; }
bool Input::is_directory() const { return reader_->is_directory_; }
int64_t Input::modified_nanos() const { return reader_->modified_nanos_; }
uint64_t Input::position() const { return reader_->position_; }
uint64_t Input::stored_position() const { return reader_->expansion_.stored; }
uint64_t Input::size_hint() const { return reader_->detected_ ? reader_->plain_size_ : 0; }

absl::StatusOr<absl::string_view> Input::Peek(size_t size) { return reader_->Peek(size); }
void Input::Consume(size_t size) { reader_->Consume(size); }
absl::StatusOr<size_t> Input::Read(char* buffer, size_t size) {
  return reader_->Read(buffer, size);
}

absl::StatusOr<absl::string_view> Input::ReadWhole(absl::Status* fault) {
  return reader_->ReadWhole(fault);
}

void Input::set_max_expansion(uint64_t factor) { reader_->expansion_.max_factor = factor; }

absl::Status Input::CheckNotShrunk() const {
  const bool has_shrunk =
      reader_->fd_ >= 0 && reader_->plain_size_ > 0 &&
      static_cast<uint64_t>(RegularFileSize(reader_->fd_)) < reader_->plain_size_;
  return has_shrunk ? ShrankError(name()) : absl::OkStatus();
}

void Input::Evict(absl::string_view part) const {
  if (reader_->mapped_ != nullptr) reader_->mapped_->Evict(part);
}

}  // namespace profconv
