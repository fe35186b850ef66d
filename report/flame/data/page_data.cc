#include "report/flame/data/page_data.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/json/writer.h"
#include "base/reason.h"
#include "base/status.h"
#include "profile/sample_types.h"
#include "profile/units.h"
#include "report/flame/data/calls.h"
#include "report/flame/data/cells.h"
#include "report/flame/data/excerpts.h"
#include "report/flame/data/tracks.h"
#include "report/flame/stack_tree.h"
#include "report/frame_kind.h"
#include "report/stacks.h"

namespace profconv::flame {
namespace {

constexpr size_t kMaxDataSize = 500'000'000;  // V8 has no strings over 512 MiB.
constexpr size_t kMaxComments = 40;

absl::Status CheckDataSize(size_t size) {
  if (size <= kMaxDataSize) return absl::OkStatus();
  return Because(kGraphTooLarge,
                 absl::ResourceExhaustedError(absl::StrCat(
                     "the page's data would be over the limit of ", kMaxDataSize, " bytes")));
}

// Appends to a string, for as long as that and `other_size` more bytes are within the limit.
class BoundedSink : public Sink {
 public:
  BoundedSink(std::string& text, size_t other_size) : text_(text), other_size_(other_size) {}

  absl::Status Write(absl::string_view bytes) override {
    RETURN_IF_ERROR(CheckDataSize(other_size_ + text_.size() + bytes.size()));
    text_.append(bytes.data(), bytes.size());
    return absl::OkStatus();
  }

 private:
  std::string& text_;
  size_t other_size_;
};

void WriteAbout(const Profile& profile, absl::string_view title, json::Writer& out) {
  out.Key("title").String(Heading(profile, title));
  out.Key("timeNanos").Int(profile.time_nanos).Key("durationNanos").Int(profile.duration_nanos);
  out.Key("comments").BeginArray();
  std::vector<StringId> shown;
  for (const StringId id : profile.comments) {
    const bool is_for_people = !absl::StartsWith(profile.strings[id], "#");
    if (!is_for_people || std::count(shown.begin(), shown.end(), id) != 0) continue;
    out.String(profile.strings[id]);
    shown.push_back(id);
    if (shown.size() == kMaxComments) break;
  }
  out.EndArray();
}

void WriteStrings(const std::vector<StringId>& ids, const StringTable& strings, json::Writer& out) {
  out.BeginArray();
  for (const StringId id : ids) out.String(strings[id]);
  out.EndArray();
}

void WriteCalls(const Profile& profile, const StackTable& stacks, const Calls& calls,
                json::Writer& out) {
  WriteStrings(calls.names, stacks.names(), out.Key("names"));
  WriteStrings(calls.binaries, stacks.binaries(), out.Key("binaries"));
  WriteStrings(calls.files, profile.strings, out.Key("files"));
  out.Key("frameCount").Uint(calls.frames.size()).Key("nodeCount").Uint(calls.node_count);
}

void WriteTracks(const Profile& profile, const Tracks& tracks, json::Writer& out) {
  out.Key("trackCount").Uint(tracks.size()).Key("labels").BeginArray();
  for (const auto& [key, value] : tracks.labels()) {
    out.BeginArray().String(tracks.strings()[key]).String(tracks.strings()[value]).EndArray();
  }
  out.EndArray().Key("threads").BeginArray();
  for (const ThreadId id : tracks.threads()) {
    const Thread& thread = profile.timeline.threads()[id];
    const std::optional<int64_t> number = thread.tid ? thread.tid : thread.pid;
    out.BeginObject().Key("name").String(thread.name.empty() ? thread.process_name : thread.name);
    out.Key("id").String(number ? absl::StrCat(*number) : "").EndObject();
  }
  out.EndArray();
}

const char* DimensionName(const std::optional<Unit>& unit) {
  if (!unit) return "other";
  if (unit->dimension == Dimension::kTime) return "time";
  return unit->dimension == Dimension::kMemory ? "memory" : "count";
}

void WriteCells(const Profile& profile, const Cells& cells, json::Writer& out) {
  out.Key("bucketNanos").Uint(cells.bucket_nanos).Key("firstBucket").Uint(cells.first_bucket);
  out.Key("bucketEnds").BeginArray();
  for (const size_t end : cells.bucket_ends) out.Uint(end);
  out.EndArray().Key("types").BeginArray();
  for (size_t type = 0; type < profile.sample_types.size(); ++type) {
    const auto& [name, unit] = profile.sample_types[type];
    const std::optional<Unit> known = ParseUnit(profile.strings[unit]);
    out.BeginObject().Key("name").String(profile.strings[name]);
    out.Key("unit").String(profile.strings[unit]).Key("dimension").String(DimensionName(known));
    out.Key("scale").Int(known ? known->size : 1);
    out.Key("factor").Uint(cells.values[type].factor).EndObject();
  }
  out.EndArray();
}

void WriteExcerpts(const std::vector<Excerpt>& excerpts, json::Writer& out) {
  out.Key("excerpts").BeginArray();
  for (const Excerpt& excerpt : excerpts) {
    out.BeginObject().Key("file").Uint(excerpt.file).Key("firstLine").Uint(excerpt.first_line);
    out.Key("lines").BeginArray();
    for (const std::string& line : excerpt.lines) out.String(line);
    out.EndArray().EndObject();
  }
  out.EndArray();
}

}  // namespace

absl::StatusOr<PageData> PackPageData(const Profile& profile, Diagnostics& diagnostics,
                                      const FlameOptions& options) {
  ASSIGN_OR_RETURN(const size_t sample_type, ChooseSampleType(profile, options.sample_type));
  RETURN_IF_ERROR(CheckFrameCount(profile));
  RETURN_IF_ERROR(CheckDataSize(profile.samples.size() * profile.sample_types.size()));
  const StackTable stacks(profile, diagnostics);
  Calls calls = CollectCalls(profile, stacks);
  Tracks tracks(profile);
  // The two sides of a difference have no clock in common.
  Cells cells = CollectCells(profile, calls.node_of_sample, !stacks.is_difference(), tracks);

  PageData data;
  data.columns.push_back(std::move(calls.frame_column));
  data.columns.push_back(std::move(calls.node_column));
  data.columns.push_back(tracks.column());
  data.columns.push_back(std::move(cells.places));
  for (Cells::Values& values : cells.values) data.columns.push_back(std::move(values.column));
  size_t column_size = 0;
  for (const Column& column : data.columns) column_size += column.written_size();

  BoundedSink sink(data.json, column_size);
  json::Writer out(sink, json::Writer::Place::kHtmlScript);
  out.BeginObject().Key("defaultType").Uint(sample_type);
  out.Key("isDifference").Bool(stacks.is_difference());
  WriteAbout(profile, options.title, out);
  WriteCalls(profile, stacks, calls, out);
  WriteTracks(profile, tracks, out);
  WriteCells(profile, cells, out);
  WriteExcerpts(CollectExcerpts(stacks, calls, options), out);
  RETURN_IF_ERROR(out.EndObject().Finish());
  return data;
}

}  // namespace profconv::flame
