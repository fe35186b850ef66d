#ifndef PROFCONV_BASE_IO_BYTE_SOURCE_H_
#define PROFCONV_BASE_IO_BYTE_SOURCE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/statusor.h"

namespace profconv {

// One layer of an Input: a descriptor, a string, or a decoder over another layer.
class ByteSource {
 public:
  virtual ~ByteSource() = default;

  // Reads up to `size` bytes, and gives 0 only at the end.
  virtual absl::StatusOr<size_t> ReadSome(char* buffer, size_t size) = 0;

  // How many bytes the lowest layer has given.
  virtual uint64_t stored_bytes() const = 0;
};

// Each of these decodes `start` followed by `rest`.

// Decompresses gzip members.
std::unique_ptr<ByteSource> Gunzip(std::string start, std::unique_ptr<ByteSource> rest,
                                   std::string name);

// From UTF-16 that starts with a byte order mark to UTF-8 without one.
std::unique_ptr<ByteSource> DecodeUtf16(const std::string& start, std::unique_ptr<ByteSource> rest);

// Makes each line that ends in CR end in LF.
std::unique_ptr<ByteSource> DecodeCrLines(std::string start, std::unique_ptr<ByteSource> rest);

}  // namespace profconv

#endif  // PROFCONV_BASE_IO_BYTE_SOURCE_H_
