#include "symbolize/native/elf/section_data.h"

#include <elf.h>
#include <sys/mman.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "base/input.h"
#include "base/io/decompress.h"
#include "base/io/read_all.h"
#include "base/status.h"

namespace profconv {
namespace {

constexpr uint32_t kZlib = 1;
constexpr uint32_t kZstd = 2;

// Deflate cannot expand by more than about 1,000, and real debug information stays under 100.
constexpr uint64_t kMaxExpansion = 1100;
constexpr uint64_t kAlwaysAllowed = uint64_t{1} << 20;

absl::Status TooLarge(absl::string_view name, absl::string_view what) {
  return BadInput(name, what, " expands past the limit of ", kMaxExpansion, " times its size");
}

class Sieve : public SectionSieve {
 public:
  Sieve(const ElfFile& file, Codec codec, absl::string_view packed, absl::Span<char> room)
      : file_(file),
        decompressor_(Decompressor::New(codec)),
        packed_(packed),
        unevicted_(packed.data()),
        room_(room) {}

  uint64_t position() const override { return position_; }

  absl::string_view Keep(uint64_t size) override {
    const absl::Span<char> part = room_.subspan(position_, size);
    return {part.data(), Fill(part)};
  }

  void Skip(uint64_t size) override {
    const uint64_t end = position_ + std::min(size, room_.size() - position_);
    while (ok_ && position_ < end) Fill(absl::MakeSpan(scratch_).subspan(0, end - position_));
  }

  // The checksum is at the end, and is read if all before it was.
  bool Finish() {
    if (!ok_ || position_ < room_.size()) return ok_;
    return decompressor_->Produce(packed_, absl::MakeSpan(scratch_)).value_or(1) == 0 &&
           decompressor_->is_whole();
  }

 private:
  static constexpr size_t kScratchSize = size_t{256} << 10;

  size_t Fill(absl::Span<char> part) {
    size_t done = 0;
    while (ok_ && done < part.size()) {
      const size_t more = decompressor_->Produce(packed_, part.subspan(done)).value_or(0);
      ok_ = more != 0;
      done += more;
    }
    position_ += done;
    if (const size_t read = packed_.data() - unevicted_; read >= 16 * kScratchSize)
      file_.Evict({std::exchange(unevicted_, packed_.data()), read});
    return done;
  }

  const ElfFile& file_;
  const std::unique_ptr<Decompressor> decompressor_;
  absl::string_view packed_;
  const char* unevicted_;
  const absl::Span<char> room_;
  std::vector<char> scratch_ = std::vector<char>(kScratchSize);
  uint64_t position_ = 0;
  bool ok_ = true;
};

}  // namespace

void SectionData::Unmap::operator()(char* memory) const { munmap(memory, size); }

absl::StatusOr<SectionData> SectionData::Read(const ElfFile& file, const ElfFile::Section* section,
                                              const std::function<void(SectionSieve&)>& choose) {
  SectionData data;
  if (section == nullptr) return data;
  ByteReader header = file.Reader(section->bytes);
  uint32_t method = kZlib;
  uint64_t size = 0;
  if ((section->flags & SHF_COMPRESSED) != 0) {
    method = header.U32();
    if (file.is_64_bit()) header.U32();
    size = file.Word(header);
    file.Word(header);  // Alignment.
  } else if (absl::StartsWith(section->name, ".zdebug") && header.Bytes(4) == "ZLIB") {
    size = ByteReader(header.Bytes(8), ByteOrder::kBig).U64();
  } else {
    data.bytes_ = section->bytes;
    return data;
  }
  const auto damaged = [&] { return BadInput(file.path(), "cannot decompress ", section->name); };
  const absl::string_view packed = header.rest();
  if (!header.ok()) return damaged();
  if (size > kAlwaysAllowed + packed.size() * kMaxExpansion)
    return TooLarge(file.path(), section->name);
  if (size == 0) return data;

  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return damaged();
  data.inflated_ = {static_cast<char*>(memory), Unmap{size}};
  const Codec codec = method == kZstd ? Codec::kZstd : Codec::kZlib;
  const absl::Span<char> room(data.inflated_.get(), size);
  bool ok = method == kZstd || method == kZlib;
  if (ok && choose) {
    Sieve sieve(file, codec, packed, room);
    choose(sieve);
    ok = sieve.Finish();
    size = sieve.position();
  } else if (ok) {
    ok = DecompressInto(codec, packed, room);
  }
  file.Evict(section->bytes);
  if (!ok) return damaged();
  data.bytes_ = {data.inflated_.get(), size};
  return data;
}

absl::StatusOr<std::string> Decompress(absl::string_view bytes, absl::string_view name) {
  Input input = Input::FromBytes(std::string(bytes), std::string(name));
  return ReadAll(input, "an unpacked binary", 2048);
}

}  // namespace profconv
