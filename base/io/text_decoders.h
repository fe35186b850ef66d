#ifndef PROFCONV_BASE_IO_TEXT_DECODERS_H_
#define PROFCONV_BASE_IO_TEXT_DECODERS_H_

#include <memory>

#include "base/io/byte_source.h"

namespace profconv {

// From UTF-16 that starts with a byte order mark to UTF-8 without one. Null if the C library
// cannot load its converter.
std::unique_ptr<ByteSource> DecodeUtf16(std::unique_ptr<ByteSource> source);

// Makes each line that ends in CR end in LF.
std::unique_ptr<ByteSource> DecodeCrLines(std::unique_ptr<ByteSource> source);

}  // namespace profconv

#endif  // PROFCONV_BASE_IO_TEXT_DECODERS_H_
