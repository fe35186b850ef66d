#include "export/speedscope/speedscope.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "base/json/writer.h"
#include "base/status.h"
#include "base/text.h"
#include "export/tracks.h"
#include "profile/builder.h"
#include "profile/sample_types.h"
#include "profile/units.h"
#include "report/frame_kind.h"
#include "report/stacks.h"

namespace profconv {
namespace {

class SpeedscopeWriter {
 public:
  SpeedscopeWriter(const Profile& profile, size_t type, Sink& sink, Diagnostics& diagnostics)
      : profile_(profile),
        type_(type),
        stacks_(profile, diagnostics),
        index_of_name_(stacks_.names().size(), kUnused),
        out_(sink) {
    const std::optional<Unit> unit = ParseUnit(profile.strings[profile.sample_types[type].unit]);
    if (!unit || unit->dimension == Dimension::kCount) return;
    unit_ = unit->dimension == Dimension::kTime ? "nanoseconds" : "bytes";
    factor_ = unit->size;
  }

  // Calls `visit(sample, value)` in time order, and then for what has no time.
  template <typename Visit>
  void ForEach(const Track& track, const Visit& visit) const {
    for (const uint32_t index : track.events) {
      const Timeline::Event& event = profile_.timeline.events()[index];
      visit(event.sample, profile_.timeline.value(event, type_));
    }
    for (const auto& [sample, value] : track.untimed) visit(sample, value);
  }

  absl::Status Write(const std::vector<Track>& tracks, absl::string_view title) {
    const auto busiest =
        std::max_element(tracks.begin(), tracks.end(),
                         [](const Track& a, const Track& b) { return a.size < b.size; });
    out_.BeginObject().Key("$schema").String("https://www.speedscope.app/file-format-schema.json");
    out_.Key("exporter").String("profconv").Key("name").String(title);
    out_.Key("activeProfileIndex").Int(busiest - tracks.begin()).Key("profiles").BeginArray();
    for (const Track& track : tracks) WriteTrack(track, title);
    out_.EndArray().Key("shared").BeginObject().Key("frames").BeginArray();
    for (const StackFrame* frame : used_) {
      out_.BeginObject().Key("name").String(stacks_.names()[frame->name]);
      if (!frame->file.empty()) out_.Key("file").String(frame->file);
      if (frame->start_line > 0) out_.Key("line").Int(frame->start_line);
      out_.EndObject();
    }
    return out_.EndArray().EndObject().EndObject().Finish();
  }

 private:
  static constexpr uint32_t kUnused = UINT32_MAX;

  // One for each function: speedscope would draw a box for each of its lines.
  uint32_t IndexOf(const StackFrame& frame) {
    uint32_t& index = index_of_name_[frame.name];
    if (index == kUnused) {
      index = used_.size();
      used_.push_back(&frame);
    }
    return index;
  }

  void WriteTrack(const Track& track, absl::string_view title) {
    std::string name = track.Name();
    if (track.thread.tid) name = absl::StrCat("Thread ", *track.thread.tid, " \"", name, "\"");
    if (track.thread.tid && track.thread.pid)
      name = absl::StrCat("Process ", *track.thread.pid, " ", name);
    out_.BeginObject().Key("type").String("sampled").Key("name").String(name.empty() ? title
                                                                                     : name);
    out_.Key("unit").String(unit_).Key("samples").BeginArray();
    std::vector<int64_t> weights;
    std::vector<FrameId> frames;
    size_t last = SIZE_MAX;
    ForEach(track, [&](size_t sample, int64_t value) {
      if (value < 0) return;
      if (std::exchange(last, sample) != sample) {
        weights.push_back(0);
        stacks_.Expand(sample, frames);
        out_.BeginArray();
        for (const FrameId frame : frames) out_.Uint(IndexOf(stacks_.frames()[frame]));
        out_.EndArray();
      }
      weights.back() = SaturatingAdd(weights.back(), SaturatingMultiply(value, factor_));
    });
    out_.EndArray().Key("weights").BeginArray();
    for (const int64_t weight : weights) out_.Int(weight);
    out_.EndArray()
        .Key("startValue")
        .Int(0)
        .Key("endValue")
        .Int(std::accumulate(weights.begin(), weights.end(), int64_t{0}, SaturatingAdd));
    out_.EndObject();
  }

  const Profile& profile_;
  const size_t type_;
  const StackTable stacks_;
  absl::string_view unit_ = "none";
  int64_t factor_ = 1;
  std::vector<uint32_t> index_of_name_;
  std::vector<const StackFrame*> used_;
  json::Writer out_;
};

}  // namespace

absl::Status WriteSpeedscope(const Profile& profile, Sink& sink, Diagnostics& diagnostics,
                             const ExportOptions& options) {
  ASSIGN_OR_RETURN(const size_t type, ChooseSampleType(profile, options.sample_type));
  WarnOfSaturation(profile, type, diagnostics);
  std::vector<Track> tracks = TracksOf(profile, type);
  if (tracks.empty()) tracks.emplace_back();  // speedscope opens no file without a profile.
  SpeedscopeWriter writer(profile, type, sink, diagnostics);
  uint64_t negative = 0;
  for (const Track& track : tracks)
    writer.ForEach(track, [&](size_t /*sample*/, int64_t value) { negative += value < 0 ? 1 : 0; });
  if (negative != 0)
    diagnostics.Note(absl::StrCat("speedscope cannot hold negative values: left out ",
                                  Count(negative, "sample"), "; a flame graph shows a difference"));
  return writer.Write(tracks, Heading(profile, options.title));
}

}  // namespace profconv
