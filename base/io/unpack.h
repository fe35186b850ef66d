#ifndef PROFCONV_BASE_IO_UNPACK_H_
#define PROFCONV_BASE_IO_UNPACK_H_

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "base/io/byte_source.h"

namespace profconv {

enum class Packing { kGzip, kZstd, kXz, kBzip2, kLz4, kZip, kTar };

// How many bytes PackingOf looks at. A tar's header is that long.
inline constexpr size_t kPackingPrefixSize = 512;

std::optional<Packing> PackingOf(absl::string_view start);

// Undoes one layer. An archive must hold one file, which shows at that file's end. Data that is cut
// short or damaged gives what precedes the fault, and then kDataLoss. `name` is for messages.
std::unique_ptr<ByteSource> Unpack(Packing packing, std::unique_ptr<ByteSource> packed,
                                   std::string name);

}  // namespace profconv

#endif  // PROFCONV_BASE_IO_UNPACK_H_
