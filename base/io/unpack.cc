#include "base/io/unpack.h"

#include <cstdint>
#include <cstdlib>
#include <utility>

#include "absl/strings/match.h"
#include "base/io/archive.h"
#include "base/io/decompress.h"
#include "base/path.h"
#include "base/status.h"

namespace profconv {
namespace {

using namespace std::string_view_literals;

constexpr struct {
  Packing packing;
  size_t offset;
  std::string_view magic;
} kMagicNumbers[] = {
    {Packing::kGzip, 0, "\x1f\x8b\x08"sv},
    {Packing::kZstd, 0, "\x28\xb5\x2f\xfd"sv},
    {Packing::kZstd, 0, "\x50\x2a\x4d\x18"sv},  // pzstd starts with a frame to skip.
    {Packing::kXz, 0, "\3757zXZ\0"sv},
    {Packing::kBzip2, 4, "1AY&SY"sv},  // After "BZh9", which text may start with too.
    {Packing::kLz4, 0, "\x04\x22\x4d\x18"sv},
    {Packing::kLz4, 0, "\x02\x21\x4c\x18"sv},
    {Packing::kZip, 0, "PK\3\4"sv},
    {Packing::kTar, 257, "ustar\00000"sv},
    {Packing::kTar, 257, "ustar  \0"sv},
};

// A tar's mark lies where other formats have their users' text, so it is not enough.
bool HasTarChecksum(absl::string_view start) {
  if (start.size() < kPackingPrefixSize) return false;
  std::string header(start.substr(0, kPackingPrefixSize));
  const uint64_t stated = std::strtoull(header.substr(148, 8).c_str(), nullptr, 8);
  header.replace(148, 8, 8, ' ');
  uint64_t sum = 0;
  for (const char byte : header) sum += static_cast<unsigned char>(byte);
  return sum == stated;
}

class CodecSource : public ByteSource {
 public:
  CodecSource(Codec codec, std::unique_ptr<ByteSource> packed, std::string what)
      : decompressor_(Decompressor::New(codec)),
        packed_(std::move(packed)),
        what_(std::move(what)) {}

  absl::StatusOr<size_t> ReadSome(char* buffer, size_t size) override {
    while (true) {
      const absl::StatusOr<size_t> made = decompressor_->Produce(unread_, {buffer, size});
      if (!made.ok()) return Fault("damaged");
      if (*made > 0) return *made;
      ASSIGN_OR_RETURN(const size_t got, packed_->ReadSome(buffer_, sizeof buffer_));
      unread_ = {buffer_, got};
      read_ += got;
      if (got > 0) continue;
      if (!decompressor_->is_whole()) return Fault("cut short");
      return 0;
    }
  }

 private:
  absl::Status Fault(absl::string_view how) const {
    return absl::DataLossError(absl::StrCat(what_, " data is ", how, " at byte ",
                                            read_ - unread_.size(), "; copy the file again"));
  }

  std::unique_ptr<Decompressor> decompressor_;
  std::unique_ptr<ByteSource> packed_;
  std::string what_;
  char buffer_[1 << 16];
  absl::string_view unread_;
  uint64_t read_ = 0;
};

class LoneFileSource : public ByteSource {
 public:
  LoneFileSource(std::unique_ptr<ByteSource> packed, const std::string& name, Archive::Kind kind)
      : name_(name), archive_(std::move(packed), name, kind) {}

  absl::StatusOr<size_t> ReadSome(char* buffer, size_t size) override {
    if (!first_) {
      ASSIGN_OR_RETURN(first_, NextFile());
      if (!first_) return BadInput(name_, "the archive holds no file");
    }
    ASSIGN_OR_RETURN(const size_t got, archive_.ReadSome(buffer, size));
    if (got > 0) return got;
    ASSIGN_OR_RETURN(const std::optional<std::string> second, NextFile());
    if (!second) return 0;
    return BadInput(name_, "the archive holds several files (", *first_, ", ", *second,
                    "); unpack it, and give one of them or their folder");
  }

 private:
  absl::StatusOr<std::optional<std::string>> NextFile() {
    while (true) {
      ASSIGN_OR_RETURN(std::optional<Archive::Member> member, archive_.Next());
      if (!member) return std::nullopt;
      // macOS adds "._NAME" for a file's attributes.
      const bool is_extra = absl::StartsWith(BaseName(member->path), "._");
      if (member->is_file && !is_extra) return std::move(member->path);
    }
  }

  std::string name_;
  Archive archive_;
  std::optional<std::string> first_;
};

}  // namespace

std::optional<Packing> PackingOf(absl::string_view start) {
  for (const auto& [packing, offset, magic] : kMagicNumbers) {
    if (absl::StartsWith(absl::ClippedSubstr(start, offset), {magic.data(), magic.size()}) &&
        (packing != Packing::kTar || HasTarChecksum(start))) {
      return packing;
    }
  }
  return std::nullopt;
}

std::unique_ptr<ByteSource> Unpack(Packing packing, std::unique_ptr<ByteSource> packed,
                                   std::string name) {
  if (packing == Packing::kGzip) {
    return std::make_unique<CodecSource>(Codec::kGzip, std::move(packed), name + ": the gzip");
  }
  if (packing == Packing::kZstd) {
    return std::make_unique<CodecSource>(Codec::kZstd, std::move(packed), name + ": the zstd");
  }
  const bool has_members = packing == Packing::kZip || packing == Packing::kTar;
  return std::make_unique<LoneFileSource>(
      std::move(packed), name, has_members ? Archive::Kind::kMembers : Archive::Kind::kStream);
}

}  // namespace profconv
