#include "converters/v8/v8.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/json/reader.h"
#include "base/status.h"
#include "base/text.h"
#include "converters/v8/recording.h"
#include "converters/v8/samples.h"
#include "converters/v8/trace.h"
#include "profile/named_builder.h"

namespace profconv {
namespace {

void Report(const Input& input, const v8::Skipped& skipped, uint64_t bad_events,
            Diagnostics& diagnostics) {
  const auto warn = [&](uint64_t count, absl::string_view noun, absl::string_view why) {
    if (count == 0) return;
    diagnostics.Warning(absl::StrCat(input.name(), ": left out ", Count(count, noun), why));
  };
  warn(bad_events, "profile event", " with a value of the wrong type");
  warn(skipped.without_node, "sample", " whose node is missing");
  warn(skipped.without_time, "sample", " whose time is missing");
  if (skipped.idle != 0) {
    diagnostics.Note(absl::StrCat(input.name(), ": left out ", Count(skipped.idle, "idle sample")));
  }
}

}  // namespace

Confidence ProbeV8(const Preview& input) {
  const auto found = json::FindPaths(
      input.head, {"nodes/*/callFrame", "nodes/*/functionName", "head/callFrame",
                   "head/functionName", "timeDeltas", "traceEvents", "*/ph", "snapshot/meta"});
  return found.empty() ? Confidence::kNo : Confidence::kLikely;
}

absl::StatusOr<Profile> ConvertV8(Input& input, Diagnostics& diagnostics,
                                  const ReadOptions& options) {
  ASSIGN_OR_RETURN(const Preview preview, PreviewOf(input, 1));
  if (preview.head.empty()) return NotThisFormat(input, "a V8 profile");
  NamedBuilder builder;
  v8::RecordingParser alone(builder);
  v8::TraceParser trace(builder);
  json::Reader reader(input, options.threads);
  json::Pattern root;
  alone.Describe(root);
  trace.Describe(root.Items());
  root["traceEvents"].Items().SameAs(root.Items());
  root["snapshot"]["meta"].OnBegin([&] {
    reader.Fail("is a heap snapshot, not a sampled heap profile: its graph of objects starts");
  });

  absl::Status read = reader.ReadLast(root);
  // A tracer may stop without closing its array.
  if (!read.ok() && reader.lacks_only_last_bracket()) read = absl::OkStatus();
  if (!read.ok() && (!absl::IsDataLoss(read) || alone.is_inside_tree())) return read;
  std::vector<v8::Recording> recordings = trace.Finish();
  if (v8::Recording recording = alone.Take(); !recording.nodes.empty()) {
    // The list of samples may be cut, and the nodes count them too.
    const bool lacks_times = recording.deltas.empty() && recording.timestamps.empty();
    if (!read.ok() && lacks_times) recording.samples.clear();
    recordings.push_back(std::move(recording));
  }
  if (recordings.empty()) {
    RETURN_IF_ERROR(read);
    if (!trace.has_events()) return NotThisFormat(input, "a V8 profile", "it has no nodes");
    return BadInput(input.name(), "is a trace that holds no CPU profile");
  }

  v8::Skipped skipped;
  const absl::Status added =
      v8::AddRecordings(std::move(recordings), options.timeline, builder, skipped);
  absl::StatusOr<Profile> profile = added.ok() ? std::move(builder).Finish() : added;
  if (!profile.ok()) return BadInput(input.name(), profile.status().message());
  if (!read.ok()) {
    if (profile->samples.size() == 0) return read;
    diagnostics.Warning(absl::StrCat(read.message(), "; what precedes that is used"));
  }
  Report(input, skipped, trace.bad_events(), diagnostics);
  return profile;
}

}  // namespace profconv
