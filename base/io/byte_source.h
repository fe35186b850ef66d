#ifndef PROFCONV_BASE_IO_BYTE_SOURCE_H_
#define PROFCONV_BASE_IO_BYTE_SOURCE_H_

#include <cstddef>

#include "absl/status/statusor.h"

namespace profconv {

// One layer of an Input: a descriptor, a string, or a decoder over another layer.
class ByteSource {
 public:
  virtual ~ByteSource() = default;

  // Reads up to `size` bytes, and gives 0 only at the end.
  virtual absl::StatusOr<size_t> ReadSome(char* buffer, size_t size) = 0;
};

}  // namespace profconv

#endif  // PROFCONV_BASE_IO_BYTE_SOURCE_H_
