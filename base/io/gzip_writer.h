#ifndef PROFCONV_BASE_IO_GZIP_WRITER_H_
#define PROFCONV_BASE_IO_GZIP_WRITER_H_

#include <cstddef>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "base/sink.h"

namespace profconv {

// Writes pieces 0 to `count` - 1 as one gzip member. Each is made by `produce` and compressed on
// its own, in parallel, so a piece should have a few hundred kilobytes. The bytes do not depend on
// `threads`.
absl::Status WriteGzip(size_t count, absl::FunctionRef<std::string(size_t)> produce, int threads,
                       Sink& sink);

}  // namespace profconv

#endif  // PROFCONV_BASE_IO_GZIP_WRITER_H_
