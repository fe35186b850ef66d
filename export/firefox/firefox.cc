#include "export/firefox/firefox.h"

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/json/numbers.h"
#include "base/status.h"
#include "export/firefox/thread_tables.h"
#include "export/tracks.h"
#include "profile/builder.h"
#include "profile/mapping_traits.h"
#include "profile/sample_types.h"
#include "profile/units.h"

namespace profconv {
namespace firefox {
namespace {

constexpr int64_t kMillisecond = 1'000'000;

struct Weights {
  size_t type = 0;
  Unit unit = {Dimension::kCount, 1};
  int64_t interval = kMillisecond;
};

Unit UnitOf(const Profile& profile, const ValueType& type) {
  return ParseUnit(profile.strings[type.unit]).value_or(Unit{Dimension::kCount, 1});
}

// The type that counts the samples of another: of perf's "cycles_event", "cycles_sample".
std::optional<size_t> CountOf(const Profile& profile, size_t type) {
  absl::string_view name = profile.strings[profile.sample_types[type].type];
  if (absl::ConsumeSuffix(&name, "_event"))
    return profile.FindSampleType(absl::StrCat(name, "_sample"));
  if (name == "cpu") return profile.FindSampleType("samples");
  return profile.FindSampleType(absl::StrCat(name, "_samples"));
}

int64_t TotalOf(const Profile& profile, size_t type) {
  int64_t total = 0;
  for (size_t sample = 0; sample < profile.samples.size(); ++sample)
    total = SaturatingAdd(total, profile.samples.value(sample, type));
  return total;
}

absl::StatusOr<Weights> ChooseWeights(const Profile& profile, absl::string_view wanted) {
  ASSIGN_OR_RETURN(const size_t type, ChooseSampleType(profile, wanted));
  Weights weights = {type, UnitOf(profile, profile.sample_types[type])};
  const Unit period = UnitOf(profile, profile.period_type);
  if (period.dimension == Dimension::kTime && profile.period > 0)
    weights.interval = SaturatingMultiply(profile.period, period.size);
  const std::optional<size_t> count = CountOf(profile, type);
  if (!count || !wanted.empty()) return weights;
  const int64_t samples = TotalOf(profile, *count);
  const int64_t total = SaturatingMultiply(TotalOf(profile, type), weights.unit.size);
  if (weights.unit.dimension == Dimension::kTime && samples > 0 && total >= samples)
    weights.interval = total / samples;
  return Weights{*count, {Dimension::kCount, 1}, weights.interval};
}

class ProfileWriter {
 public:
  ProfileWriter(const Profile& profile, const Weights& weights, Sink& sink,
                Diagnostics& diagnostics)
      : profile_(profile),
        weights_(weights),
        stacks_(profile, diagnostics),
        tables_(profile, stacks_, library_of_),
        out_(sink) {}

  absl::Status Write(absl::string_view title) {
    out_.BeginObject();
    WriteMeta(title);
    WriteLibraries();
    out_.Key("pages").Raw("[]").Key("counters").Raw("[]").Key("threads").BeginArray();
    std::vector<Track> tracks = TracksOf(profile_, weights_.type);
    if (tracks.empty()) tracks.emplace_back();
    for (size_t i = 0; i < tracks.size() && out_.ok(); ++i) WriteThread(tracks[i], i, title);
    return out_.EndArray().EndObject().Finish();
  }

 private:
  void WriteMeta(absl::string_view title) {
    out_.Key("meta").BeginObject().Key("preprocessedProfileVersion").Int(55).Key("version").Int(24);
    out_.Key("interval")
        .Millionths(weights_.interval)
        .Key("startTime")
        .Millionths(profile_.time_nanos);
    out_.Key("product")
        .String(title)
        .Key("importedFrom")
        .String("profconv")
        .Key("processType")
        .Int(0)
        .Key("stackwalk")
        .Int(1)
        .Key("markerSchema")
        .Raw("[]");
    // The names are final, so that the site asks no server for others.
    for (const char* key : {"symbolicated", "symbolicationNotSupported", "usesOnlyOneStackType",
                            "sourceCodeIsNotOnSearchfox"})
      out_.Key(key).Bool(true);
    out_.Key("categories").BeginArray();
    for (const auto& [name, colour] :
         {std::pair("Other", "grey"), {"User", "yellow"}, {"Kernel", "orange"}, {"JIT", "green"}}) {
      out_.BeginObject()
          .Key("name")
          .String(name)
          .Key("color")
          .String(colour)
          .Key("subcategories")
          .Raw(R"(["Other"])")
          .EndObject();
    }
    out_.EndArray().EndObject();
  }

  void WriteLibraries() {
    absl::flat_hash_map<std::pair<StringId, StringId>, int32_t> known;
    out_.Key("libs").BeginArray();
    for (const Mapping& mapping : profile_.mappings) {
      const auto [entry, is_new] =
          known.try_emplace({mapping.file, mapping.build_id}, known.size());
      library_of_.push_back(entry->second);
      if (!is_new) continue;
      const absl::string_view path = profile_.strings[mapping.file];
      const absl::string_view build_id = profile_.strings[mapping.build_id];
      out_.BeginObject()
          .Key("name")
          .String(BinaryName(path))
          .Key("path")
          .String(path)
          .Key("debugName")
          .String(BinaryName(path))
          .Key("debugPath")
          .String(path);
      out_.Key("breakpadId").String(BreakpadIdOf(path, build_id)).Key("arch").Null().Key("codeId");
      (build_id.empty() ? out_.Null() : out_.String(build_id)).EndObject();
    }
    out_.EndArray();
  }

  void WriteWeight(int64_t value) {
    const int64_t scaled = SaturatingMultiply(value, weights_.unit.size);
    weights_.unit.dimension == Dimension::kTime ? out_.Millionths(scaled) : out_.Int(scaled);
  }

  void WriteSamples(const Track& track) {
    const Timeline& timeline = profile_.timeline;
    const std::vector<Timeline::Event>& events = timeline.events();
    const Dimension dimension = weights_.unit.dimension;
    out_.Key("samples").BeginObject().Key("length").Uint(track.events.size() +
                                                         track.untimed.size());
    out_.Key("weightType")
        .String(dimension == Dimension::kTime     ? "tracing-ms"
                : dimension == Dimension::kMemory ? "bytes"
                                                  : "samples");
    out_.Key("stack").BeginArray();
    for (const uint32_t event : track.events) out_.Int(tables_.Add(events[event].sample));
    for (const auto& [sample, value] : track.untimed) out_.Int(tables_.Add(sample));
    out_.EndArray().Key("weight").BeginArray();
    for (const uint32_t event : track.events)
      WriteWeight(timeline.value(events[event], weights_.type));
    for (const auto& [sample, value] : track.untimed) WriteWeight(value);
    out_.EndArray().Key("time").BeginArray();
    int64_t time = -weights_.interval;
    for (const uint32_t event : track.events)
      out_.Millionths(time = json::Elapsed(events[0].time, events[event].time));
    for (size_t i = 0; i < track.untimed.size(); ++i)
      out_.Millionths(time = SaturatingAdd(time, weights_.interval));
    out_.EndArray().EndObject();
  }

  void WriteThread(const Track& track, size_t index, absl::string_view title) {
    const Thread& thread = track.thread;
    const std::string name = track.Name();
    // The site needs both numbers, and no tid twice. Where they are unknown, words stand in.
    out_.BeginObject()
        .Key("name")
        .String(name.empty() ? title : name)
        .Key("pid")
        .String(thread.pid ? absl::StrCat(*thread.pid) : "unknown")
        .Key("tid");
    if (!thread.tid) {
      out_.String(absl::StrCat("unknown ", index));
    } else if (const int earlier = uses_of_tid_[*thread.tid]++; earlier != 0) {
      out_.String(absl::StrCat(*thread.tid, ".", earlier));
    } else {
      out_.Int(*thread.tid);
    }
    if (!thread.process_name.empty()) out_.Key("processName").String(thread.process_name);
    out_.Key("isMainThread")
        .Bool(thread.pid && thread.pid == thread.tid)
        .Key("processType")
        .String("default");
    out_.Key("processStartupTime")
        .Int(0)
        .Key("processShutdownTime")
        .Null()
        .Key("registerTime")
        .Int(0)
        .Key("unregisterTime")
        .Null()
        .Key("pausedRanges")
        .Raw("[]");
    out_.Key("markers").Raw(
        R"({"length":0,"name":[],"data":[],"startTime":[],"endTime":[],"phase":[],"category":[]})");
    WriteSamples(track);
    tables_.Flush(out_);
    out_.EndObject();
  }

  const Profile& profile_;
  const Weights weights_;
  const StackTable stacks_;
  std::vector<int32_t> library_of_;
  absl::flat_hash_map<int64_t, int> uses_of_tid_;
  ThreadTables tables_;
  json::Writer out_;
};

}  // namespace
}  // namespace firefox

absl::Status WriteFirefox(const Profile& profile, Sink& sink, Diagnostics& diagnostics,
                          const ExportOptions& options) {
  ASSIGN_OR_RETURN(const firefox::Weights weights,
                   firefox::ChooseWeights(profile, options.sample_type));
  WarnOfSaturation(profile, weights.type, diagnostics);
  return firefox::ProfileWriter(profile, weights, sink, diagnostics)
      .Write(Heading(profile, options.title));
}

}  // namespace profconv
