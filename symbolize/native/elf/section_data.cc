#include "symbolize/native/elf/section_data.h"

#include <elf.h>
#include <libdeflate.h>
#include <lzma.h>
#include <sys/mman.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>

#include "absl/strings/match.h"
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

bool Inflate(absl::string_view packed, char* out, size_t size) {
  libdeflate_decompressor* decompressor = libdeflate_alloc_decompressor();
  if (decompressor == nullptr) return false;
  const libdeflate_result result =
      libdeflate_zlib_decompress(decompressor, packed.data(), packed.size(), out, size, nullptr);
  libdeflate_free_decompressor(decompressor);
  return result == LIBDEFLATE_SUCCESS;
}

// The next three fill `out`, and cut it to the size of the content.
enum class Attempt { kDone, kNeedsRoom, kFailed };

Attempt Unxz(absl::string_view bytes, std::string& out) {
  uint64_t decoder_memory = uint64_t{256} << 20;
  size_t read = 0;
  size_t size = 0;
  const lzma_ret result = lzma_stream_buffer_decode(
      &decoder_memory, 0, nullptr, reinterpret_cast<const uint8_t*>(bytes.data()), &read,
      bytes.size(), reinterpret_cast<uint8_t*>(out.data()), &size, out.size());
  out.resize(size);
  if (result == LZMA_BUF_ERROR) return Attempt::kNeedsRoom;
  return result == LZMA_OK ? Attempt::kDone : Attempt::kFailed;
}

Attempt Gunzip(absl::string_view bytes, std::string& out) {
  libdeflate_decompressor* decompressor = libdeflate_alloc_decompressor();
  if (decompressor == nullptr) return Attempt::kFailed;
  size_t size = 0;
  const libdeflate_result result = libdeflate_gzip_decompress(
      decompressor, bytes.data(), bytes.size(), out.data(), out.size(), &size);
  libdeflate_free_decompressor(decompressor);
  out.resize(size);
  if (result == LIBDEFLATE_INSUFFICIENT_SPACE) return Attempt::kNeedsRoom;
  return result == LIBDEFLATE_SUCCESS ? Attempt::kDone : Attempt::kFailed;
}

Attempt Unzstd(absl::string_view bytes, std::string& out) {
  const size_t size = ZSTD_decompress(out.data(), out.size(), bytes.data(), bytes.size());
  if (ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall) return Attempt::kNeedsRoom;
  if (ZSTD_isError(size) != 0) return Attempt::kFailed;
  out.resize(size);
  return Attempt::kDone;
}

}  // namespace

void SectionData::Unmap::operator()(char* memory) const { munmap(memory, size); }

absl::StatusOr<SectionData> SectionData::Read(const ElfFile& file,
                                              const ElfFile::Section* section) {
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
  const bool ok = method == kZstd
                      ? ZSTD_decompress(memory, size, packed.data(), packed.size()) == size
                      : method == kZlib && Inflate(packed, data.inflated_.get(), size);
  file.Evict(section->bytes);
  if (!ok) return damaged();
  data.bytes_ = {data.inflated_.get(), size};
  return data;
}

absl::StatusOr<std::string> Decompress(absl::string_view bytes, absl::string_view name) {
  // None of the three need state its size, so the room doubles until it is enough.
  const uint64_t limit = kAlwaysAllowed + bytes.size() * kMaxExpansion;
  for (uint64_t room = 4 * bytes.size() + 2048; room < limit;) {
    room = std::min(2 * room, limit);
    std::string out(room, '\0');
    const Attempt attempt = absl::StartsWith(bytes, "\xfd")   ? Unxz(bytes, out)
                            : absl::StartsWith(bytes, "\x1f") ? Gunzip(bytes, out)
                                                              : Unzstd(bytes, out);
    if (attempt == Attempt::kDone) return out;
    if (attempt == Attempt::kFailed) return BadInput(name, "cannot decompress it");
  }
  return TooLarge(name, "it");
}

}  // namespace profconv
