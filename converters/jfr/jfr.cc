#include "converters/jfr/jfr.h"

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/concurrency/ordered_pipeline.h"
#include "base/status.h"
#include "base/text.h"
#include "converters/jfr/chunk.h"
#include "converters/jfr/events.h"
#include "converters/jfr/recording.h"

namespace profconv {
namespace jfr {
namespace {

// What the chunks have given so far.
struct Conversion {
  void AddFault(size_t offset, const absl::Status& fault) {
    if (bad_chunks++ > 0) return;
    first_fault = absl::StrCat("the chunk at byte ", offset, " ", fault.message());
  }

  const Input& input;
  Diagnostics& diagnostics;
  absl::string_view bytes;
  bool with_timeline = false;
  Recording recording;
  uint64_t whole_chunks = 0;
  uint64_t bad_chunks = 0;
  std::string first_fault;
};

class ChunkJob : public OrderedPipeline::Job {
 public:
  ChunkJob(Conversion& conversion, const ChunkHeader& header)
      : conversion_(conversion), header_(header) {}

  void Run(int /*worker*/) override {
    events_ = ReadEvents(header_, conversion_.input, conversion_.with_timeline);
    conversion_.input.Evict(header_.bytes);
  }

  void Commit() override {
    const size_t offset = header_.bytes.data() - conversion_.bytes.data();
    if (events_.ok()) {
      conversion_.recording.Add(header_, *events_);
      ++conversion_.whole_chunks;
    } else {
      conversion_.AddFault(offset, events_.status());
    }
    conversion_.diagnostics.Progress("reading", offset + header_.bytes.size(),
                                     conversion_.bytes.size());
  }

 private:
  Conversion& conversion_;
  const ChunkHeader header_;
  absl::StatusOr<ChunkEvents> events_;
};

void ReadChunks(Conversion& conversion, int threads) {
  OrderedPipeline pipeline(threads);
  for (size_t offset = 0; offset < conversion.bytes.size();) {
    const absl::StatusOr<ChunkHeader> header = ChunkHeader::Parse(conversion.bytes.substr(offset));
    if (!header.ok()) {
      pipeline.Wait();
      conversion.AddFault(offset, header.status());
      return;
    }
    pipeline.Submit(std::make_unique<ChunkJob>(conversion, *header));
    offset += header->bytes.size();
  }
  pipeline.Wait();
}

}  // namespace
}  // namespace jfr

Confidence ProbeJfr(const Preview& input) {
  return absl::StartsWith(input.head, jfr::kMagic) ? Confidence::kCertain : Confidence::kNo;
}

absl::StatusOr<Profile> ConvertJfr(Input& input, Diagnostics& diagnostics,
                                   const ReadOptions& options) {
  ASSIGN_OR_RETURN(const Preview preview, PreviewOf(input, jfr::kMagic.size()));
  if (ProbeJfr(preview) == Confidence::kNo) return NotThisFormat(input, "a JFR recording");
  absl::Status fault;
  ASSIGN_OR_RETURN(const absl::string_view bytes, input.ReadWhole(&fault));
  jfr::Conversion conversion = {input, diagnostics, bytes, options.timeline};
  jfr::ReadChunks(conversion, options.threads);
  RETURN_IF_ERROR(input.CheckNotShrunk());

  if (conversion.whole_chunks == 0) {
    return fault.ok() ? BadInput(input.name(), conversion.first_fault) : fault;
  }
  if (!fault.ok()) diagnostics.Warning(fault.message());
  if (conversion.bad_chunks > 0) {
    diagnostics.Warning(absl::StrCat(input.name(), ": ", conversion.first_fault, "; kept ",
                                     Count(conversion.whole_chunks, "whole chunk"), " of ",
                                     conversion.whole_chunks + conversion.bad_chunks));
  }
  return std::move(conversion.recording).Finish(input.name(), diagnostics, options.keep_arguments);
}

}  // namespace profconv
