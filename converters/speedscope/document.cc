#include "converters/speedscope/document.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "base/json/numbers.h"
#include "base/json/reader.h"
#include "base/text.h"
#include "profile/builder.h"

namespace profconv::speedscope {
namespace {

class Parser {
 public:
  Parser(Input& input, const ReadOptions& options, Document& document)
      : reader_(input, options.threads), with_times_(options.timeline), document_(document) {}

  absl::Status Read() {
    json::Pattern root;
    root["activeProfileIndex"].Into(document_.active_track);
    json::Pattern& frame = root["shared"]["frames"].Items();
    frame["name"].Into(frame_.name);
    frame["file"].Into(frame_.file);
    frame["line"].Into(frame_.line);
    frame["col"].Into(frame_.column);
    frame.OnScalar([](const json::Scalar&) { return false; });  // Null would shift the rest.
    frame.OnEnd([this] { document_.frames.push_back(std::exchange(frame_, {})); });
    root["profiles"].OnBegin([this] { document_.has_profiles = true; });
    DescribeProfile(root["profiles"].Items());
    const absl::Status status = reader_.ReadLast(root);
    if (!status.ok() && open_.unit) {
      open_.end.reset();
      open_.samples.resize(std::min(open_.samples.size(), open_.weights.size()));
      EndProfile();
    }
    return status;
  }

 private:
  struct Event {
    std::string type;
    double at = 0;
    int32_t frame = -1;
  };
  // The path that was open up to a time.
  struct Span {
    PathId path;
    double end;
  };
  struct Sum {
    size_t cost = 0;       // Its place in the track, from 1.
    double remainder = 0;  // Of rounding.
  };
  struct OpenProfile {
    Track track;
    std::optional<Unit> unit;
    double start = 0;
    std::optional<double> end;
    std::vector<PathId> samples;
    std::vector<double> weights;
    OpenFrames frames;
    std::optional<double> now;
    std::vector<Span> spans;  // They wait here until the unit is known.
    int64_t clock = 0;
    absl::flat_hash_map<PathId, Sum> sums;
  };

  void DescribeProfile(json::Pattern& profile) {
    profile["name"].Into(open_.track.name);
    profile["startValue"].Into(open_.start);
    profile["endValue"].Into(open_.end);
    profile["unit"].OnScalar([this](const json::Scalar& value) {
      if (!value.is_text()) return value.is_null();
      open_.unit = ParseUnit(value.text == "none" ? "count" : value.text);
      if (!open_.unit) {
        reader_.Fail(
            absl::StrCat("has the unknown unit \"", Printable(value.text.substr(0, 40)), "\""));
      }
      return true;
    });
    profile["weights"].AppendTo(open_.weights);
    json::Pattern& sample = profile["samples"].Items();
    sample.OnScalar([this](const json::Scalar& value) {
      open_.samples.push_back(kEmptyPath);
      return value.is_null();
    });
    sample.Items().OnScalar([this](const json::Scalar& value) {
      int32_t frame = 0;
      if (!value.Get(frame)) return false;
      path_ = document_.paths.Add(path_, frame);
      return true;
    });
    sample.OnEnd([this] { open_.samples.push_back(std::exchange(path_, kEmptyPath)); });
    json::Pattern& event = profile["events"].Items();
    event["type"].Into(event_.type);
    event["at"].Into(event_.at);
    event["frame"].Into(event_.frame);
    event.OnEnd([this] { EndEvent(); });
    profile.OnEnd([this] { EndProfile(); });
  }

  void EndEvent() {
    const Event event = std::exchange(event_, {});
    bool is_in_order = !open_.now || event.at >= *open_.now;
    PassTime(event.at);
    if (event.type == "O") {
      open_.frames.Open(event.frame, document_.paths);
    } else if (event.type == "C") {
      is_in_order &= open_.frames.Close(event.frame);
    } else {
      reader_.Fail("has an event that neither opens nor closes");
    }
    if (!is_in_order) ++document_.repaired;
    if (open_.unit) AddSpans();
  }

  void PassTime(double until) {
    if (open_.now && until <= *open_.now) return;
    open_.frames.Settle();
    open_.spans.push_back({open_.frames.path(), until});
    open_.now = until;
  }

  // Rounds the times and not the spans, so that the spans add up.
  void AddSpans() {
    for (const Span& span : open_.spans) {
      const int64_t start = std::exchange(open_.clock, json::Scaled(span.end, open_.unit->size));
      if (span.path != kEmptyPath) Add({span.path, json::Elapsed(start, open_.clock), start});
    }
    open_.spans.clear();
  }

  void AddSamples() {
    const size_t count = std::min(open_.samples.size(), open_.weights.size());
    document_.unpaired += open_.samples.size() - count;
    const int64_t size = open_.unit->size;
    int64_t clock = json::Scaled(open_.start, size);
    for (size_t i = 0; i < count; ++i) {
      const PathId path = open_.samples[i];
      int64_t value = json::Scaled(open_.weights[i], size);
      if (open_.unit->dimension != Dimension::kTime) {
        // Fractions of a count add up to something.
        double& remainder = open_.sums[path].remainder;
        const double exact = open_.weights[i] * static_cast<double>(size) + remainder;
        if (std::abs(exact) < 0x1p52) {
          value = std::llround(exact);
          remainder = exact - static_cast<double>(value);
        }
      }
      path == kEmptyPath ? void(++document_.empty_stacks) : Add({path, value, clock});
      clock = SaturatingAdd(clock, value);
    }
  }

  bool KeepsTimes() const { return with_times_ && open_.unit->dimension == Dimension::kTime; }

  void Add(const Cost& cost) {
    if (cost.value == 0) return;
    std::vector<Cost>& costs = open_.track.costs;
    if (KeepsTimes()) return costs.push_back(cost);
    size_t& place = open_.sums[cost.path].cost;
    if (place == 0) {
      costs.push_back({cost.path});
      place = costs.size();
    }
    costs[place - 1].value = SaturatingAdd(costs[place - 1].value, cost.value);
  }

  void EndProfile() {
    if (!open_.unit) open_.unit = Unit{Dimension::kCount, 1};
    if (open_.now && open_.end) PassTime(*open_.end);
    AddSpans();
    AddSamples();
    Track& track = open_.track;
    track.dimension = open_.unit->dimension;
    track.has_times = KeepsTimes();
    track.length = json::Elapsed(json::Scaled(open_.start, open_.unit->size),
                                 json::Scaled(open_.end.value_or(open_.start), open_.unit->size));
    document_.tracks.push_back(std::move(track));
    open_ = {};
  }

  json::Reader reader_;
  const bool with_times_;
  Document& document_;
  Frame frame_;
  Event event_;
  PathId path_ = kEmptyPath;
  OpenProfile open_;
};

}  // namespace

absl::Status ReadDocument(Input& input, const ReadOptions& options, Document& document) {
  return Parser(input, options, document).Read();
}

}  // namespace profconv::speedscope
