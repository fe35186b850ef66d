#include "symbolize/native/elf/section_data.h"

#include <elf.h>
#include <sys/mman.h>

#include <algorithm>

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
  const bool ok = (method == kZstd || method == kZlib) &&
                  DecompressInto(method == kZstd ? Codec::kZstd : Codec::kZlib, packed,
                                 {data.inflated_.get(), size});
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
