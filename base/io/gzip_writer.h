#ifndef PROFCONV_BASE_IO_GZIP_WRITER_H_
#define PROFCONV_BASE_IO_GZIP_WRITER_H_

#include <atomic>
#include <cstdint>
#include <functional>
#include <string>

#include "absl/status/status.h"
#include "base/concurrency/ordered_pipeline.h"
#include "base/sink.h"

namespace profconv {

// Writes one gzip member, whose pieces are compressed on their own and in parallel. The bytes do
// not depend on the number of threads.
class GzipWriter : public Sink {
 public:
  GzipWriter(Sink& sink, int threads) : sink_(sink), pipeline_(threads) {}

  absl::Status Write(absl::string_view bytes) override;

  // Writes a piece that is also made in parallel. It should have a few hundred kilobytes.
  absl::Status WritePiece(std::function<std::string()> produce);

  // Without this, the member has no end.
  absl::Status Finish();

 private:
  class Piece;

  absl::Status Flush();

  Sink& sink_;
  std::string pending_;
  bool has_header_ = false;
  uint32_t crc_ = 0;
  uint32_t size_ = 0;  // Modulo 2^32, as the format has it.
  absl::Status status_;
  std::atomic<bool> failed_ = false;
  OrderedPipeline pipeline_;  // Last, so that its jobs end first.
};

}  // namespace profconv

#endif  // PROFCONV_BASE_IO_GZIP_WRITER_H_
