#include "converters/speedscope/speedscope.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "base/json/reader.h"
#include "base/status.h"
#include "base/text.h"
#include "converters/named_code/named_code.h"
#include "converters/speedscope/document.h"
#include "converters/speedscope/producers.h"
#include "profile/named_builder.h"

namespace profconv {
namespace speedscope {
namespace {

absl::string_view UnitOf(Dimension dimension) {
  if (dimension == Dimension::kTime) return "nanoseconds";
  return dimension == Dimension::kMemory ? "bytes" : "count";
}

// The messages of its errors name no input.
class Conversion {
 public:
  Conversion(Document& document, const ReadOptions& options)
      : document_(document), options_(options) {}

  absl::StatusOr<Profile> Run() {
    RETURN_IF_ERROR(AddStacks());
    const std::vector<Track>& tracks = document_.tracks;
    const std::vector<absl::string_view> types = SampleTypesOf(tracks);
    const auto active = static_cast<size_t>(document_.active_track);
    if (active < tracks.size()) TypeOf(types[active], tracks[active].dimension);
    for (size_t i = 0; i < tracks.size(); ++i) {
      AddTrack(tracks[i], TypeOf(types[i], tracks[i].dimension));
    }
    if (tracks.empty()) TypeOf("samples", Dimension::kCount);
    return std::move(builder_).Finish();
  }

 private:
  // A stack without its false frames, and what those said.
  struct Place {
    StackId stack = kEmptyStack;
    std::optional<int64_t> pid;
    absl::string_view code;
  };

  absl::Status AddStacks() {
    const std::vector<Frame>& frames = document_.frames;
    const bool is_dotnet = IsDotnet(frames);
    std::vector<Meaning> meanings;
    std::vector<LocationId> locations;
    for (const Frame& frame : frames) {
      const Meaning& meaning =
          meanings.emplace_back(MeaningOf(frame.name, is_dotnet, options_.keep_arguments));
      locations.push_back(meaning.is_code ? AddFrame(frame, meaning) : 0);
    }
    const std::vector<Paths::Step>& steps = document_.paths.steps();
    places_.resize(steps.size());
    for (PathId path = 1; path < steps.size(); ++path) {
      const int32_t frame = steps[path].frame;
      if (static_cast<size_t>(frame) >= frames.size()) {
        return absl::InvalidArgumentError(
            absl::StrCat("refers to frame ", frame, " but has ", Count(frames.size(), "frame")));
      }
      Place& place = places_[path] = places_[steps[path].parent];
      const Meaning& meaning = meanings[frame];
      if (meaning.is_code) place.stack = builder_.AddStack(place.stack, locations[frame]);
      if (meaning.pid) place.pid = meaning.pid;
      place.code = meaning.code;
    }
    return absl::OkStatus();
  }

  LocationId AddFrame(const Frame& frame, const Meaning& meaning) {
    return builder_.AddFrame({meaning.function, meaning.system_name, frame.file,
                              std::max<int64_t>(0, frame.line), std::max<int64_t>(0, frame.column)},
                             {AddUnplacedModule(builder_, meaning.module)});
  }

  uint32_t TypeOf(absl::string_view name, Dimension dimension) {
    const std::optional<size_t> type = builder_.profile().FindSampleType(name);
    return type ? *type : builder_.AddSampleType(name, UnitOf(dimension));
  }

  void AddTrack(const Track& track, uint32_t type) {
    std::optional<Thread> named = ThreadOfName(track.name);
    // The name of a file's only profile is a title, and may hold the program's arguments.
    if (!named && document_.tracks.size() > 1) named = Thread{{}, {}, track.name};
    if (track.dimension == Dimension::kTime) {
      int64_t& duration = builder_.profile().duration_nanos;
      duration = std::max(duration, track.length);
    }
    using Context = std::pair<std::optional<int64_t>, absl::string_view>;
    absl::flat_hash_map<Context, std::pair<ThreadId, LabelSetId>> known;
    for (const Cost& cost : track.costs) {
      const Place& place = places_[cost.path];
      const auto [entry, is_new] = known.try_emplace(Context(place.pid, place.code));
      auto& [thread_id, labels] = entry->second;
      if (is_new) {
        Thread thread = named.value_or(Thread());
        if (place.pid) thread.pid = place.pid;
        const NamedLabel code = {"code", place.code};
        labels = builder_.AddLabels(thread, {&code, place.code.empty() ? 0U : 1U});
        if (track.has_times) thread_id = builder_.AddThread(thread);
      }
      if (track.has_times) {
        builder_.AddAt(cost.time, thread_id, place.stack, labels, {{type, cost.value}});
      } else {
        builder_.Add(place.stack, labels, {{type, cost.value}});
      }
    }
  }

  Document& document_;
  const ReadOptions& options_;
  NamedBuilder builder_;
  std::vector<Place> places_;  // By path.
};

void Report(const Input& input, const Document& document, Diagnostics& diagnostics) {
  if (document.repaired != 0) {
    diagnostics.Warning(absl::StrCat(input.name(), ": repaired ", Count(document.repaired, "event"),
                                     " that went back in time or closed the wrong frame"));
  }
  if (document.unpaired != 0) {
    diagnostics.Warning(absl::StrCat(input.name(), ": left out ",
                                     Count(document.unpaired, "sample"), " without a weight"));
  }
  if (document.empty_stacks != 0) {
    diagnostics.Note(absl::StrCat(input.name(), ": left out ",
                                  Count(document.empty_stacks, "sample"), " without a stack"));
  }
}

}  // namespace
}  // namespace speedscope

Confidence ProbeSpeedscope(const Preview& input) {
  const auto found =
      json::FindPaths(input.head, {"shared/frames", "profiles/*/samples", "profiles/*/events",
                                   "profiles/*/weights", "profiles/*/startValue"});
  return found.empty() ? Confidence::kNo : Confidence::kLikely;
}

absl::StatusOr<Profile> ConvertSpeedscope(Input& input, Diagnostics& diagnostics,
                                          const ReadOptions& options) {
  constexpr absl::string_view kWhat = "a speedscope file";
  ASSIGN_OR_RETURN(const Preview preview, PreviewOf(input, 1));
  if (preview.head.empty()) return NotThisFormat(input, kWhat);
  speedscope::Document document;
  absl::Status read = speedscope::ReadDocument(input, options, document);
  if (!read.ok() && !absl::IsDataLoss(read)) return read;
  if (read.ok() && !document.has_profiles) return NotThisFormat(input, kWhat, "it has no profiles");
  absl::StatusOr<Profile> profile = speedscope::Conversion(document, options).Run();
  if (!read.ok()) {
    if (!profile.ok() || profile->samples.size() == 0) return read;
    diagnostics.Warning(absl::StrCat(read.message(), "; what precedes that is used"));
  }
  if (!profile.ok()) return BadInput(input.name(), profile.status().message());
  speedscope::Report(input, document, diagnostics);
  return profile;
}

}  // namespace profconv
