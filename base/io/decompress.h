#ifndef PROFCONV_BASE_IO_DECOMPRESS_H_
#define PROFCONV_BASE_IO_DECOMPRESS_H_

// The codecs that lie on hot paths, through their own libraries: gzip for profile.proto, zlib for
// debug sections, and zstd for those and for `perf record -z`. For a whole file in any packing, use
// Input, which takes the rest from libarchive.

#include <cstddef>
#include <cstdint>
#include <memory>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace profconv {

enum class Codec { kGzip, kZlib, kZstd };

// Decodes one stream, which may have many members or frames, as its bytes arrive.
class Decompressor {
 public:
  static std::unique_ptr<Decompressor> New(Codec codec);
  virtual ~Decompressor() = default;

  // Fills the start of `room` from the start of `packed`, which it shortens. It gives 0 only once
  // it needs more. Damage is kDataLoss, with a message that names nothing.
  virtual absl::StatusOr<size_t> Produce(absl::string_view& packed, absl::Span<char> room) = 0;

  // Whether the stream may end after what was produced.
  virtual bool is_whole() const = 0;
};

// Whether `packed` is sound, and holds exactly as many bytes as `room` then does.
bool DecompressInto(Codec codec, absl::string_view packed, absl::Span<char> room);

// gzip's checksum, which .gnu_debuglink uses too. `crc` is that of the bytes before.
uint32_t Crc32(absl::string_view bytes, uint32_t crc = 0);

}  // namespace profconv

#endif  // PROFCONV_BASE_IO_DECOMPRESS_H_
