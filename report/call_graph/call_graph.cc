#include "report/call_graph/call_graph.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "profile/builder.h"
#include "profile/filter/nearest_names.h"
#include "profile/filter/pattern.h"
#include "profile/sample_types.h"
#include "report/call_graph/figures.h"
#include "report/stacks.h"

namespace profconv {
namespace {

constexpr uint32_t kUnseen = UINT32_MAX;
constexpr uint32_t kLeftOut = UINT32_MAX - 1;

uint64_t PairKey(uint32_t first, uint32_t second) { return uint64_t{first} << 32 | second; }

class GraphBuilder {
 public:
  GraphBuilder(const Profile& profile, const StackTable& stacks, const CallGraphOptions& options,
               const std::vector<size_t>& types)
      : profile_(profile),
        stacks_(stacks),
        options_(options),
        zeros_(types.size()),
        columns_(profile.sample_types.size()),
        node_of_name_(stacks.names().size(), kUnseen),
        place_of_frame_(stacks.frames().size()) {
    graph_.is_difference = stacks.is_difference();
    for (const size_t type : types) {
      const ValueType& named = profile.sample_types[type];
      const StackTable::Totals totals = stacks.Total(type);
      columns_[type].push_back(graph_.types.size());
      graph_.types.push_back({std::string(profile.strings[named.type]),
                              std::string(profile.strings[named.unit]), totals.net, totals.whole});
    }
  }

  CallGraph Build() && {
    std::vector<FrameId> frames;
    for (size_t sample = 0; sample < profile_.samples.size(); ++sample) {
      values_.clear();
      profile_.samples.ForEachValue(sample, [&](size_t type, int64_t value) {
        for (const size_t column : columns_[type]) values_.emplace_back(column, value);
      });
      if (values_.empty()) continue;
      stamp_ = sample + 1;
      stacks_.Expand(sample, frames);
      AddStack(frames);
    }
    return std::move(graph_);
  }

 private:
  struct Place {
    CallGraph::NodeId node = kUnseen;
    CallGraph::LineId line = kUnseen;
  };

  void Add(CallGraph::Values& sums) const {
    for (const auto& [column, value] : values_) sums[column] = SaturatingAdd(sums[column], value);
  }

  // Gives whether this was the sample's first visit.
  bool AddOnce(size_t& last_stamp, CallGraph::Values& sums) const {
    if (std::exchange(last_stamp, stamp_) == stamp_) return false;
    Add(sums);
    return true;
  }

  void AddStack(const std::vector<FrameId>& frames) {
    Place caller;
    bool skipped = false;
    for (const FrameId frame : frames) {
      const Place place = PlaceOf(frame);
      if (place.node == kLeftOut) {
        skipped = true;
        continue;
      }
      AddOnce(node_stamps_[place.node], graph_.nodes[place.node].cum);
      if (options_.with_lines) AddOnce(line_stamps_[place.line], graph_.lines[place.line].cum);
      if (caller.node != kUnseen) {
        AddCall(caller, place.node, skipped, !skipped && stacks_.frames()[frame].is_inlined);
      }
      caller = place;
      skipped = false;
    }
    if (skipped) return;
    Add(graph_.nodes[caller.node].flat);
    if (options_.with_lines) Add(graph_.lines[caller.line].flat);
  }

  void AddCall(const Place& caller, CallGraph::NodeId callee, bool is_indirect, bool is_inlined) {
    const auto [id, is_new] = calls_.try_emplace(PairKey(caller.node, callee), graph_.calls.size());
    if (is_new) {
      graph_.calls.push_back({caller.node, callee, true, true, zeros_});
      call_stamps_.push_back(0);
    }
    CallGraph::Call& call = graph_.calls[id->second];
    call.is_indirect &= is_indirect;
    call.is_inlined &= is_inlined;
    if (!AddOnce(call_stamps_[id->second], call.cum) || !options_.with_lines) return;
    const auto [site, is_new_site] =
        sites_.try_emplace(PairKey(caller.line, callee), graph_.sites.size());
    if (is_new_site) graph_.sites.push_back({caller.line, callee, zeros_});
    Add(graph_.sites[site->second].cum);
  }

  Place PlaceOf(FrameId id) {
    Place& place = place_of_frame_[id];
    if (place.node != kUnseen) return place;
    const StackFrame& frame = stacks_.frames()[id];
    place.node = NodeOf(frame);
    if (place.node == kLeftOut || !options_.with_lines) return place;
    const auto [line, is_new] =
        lines_.try_emplace(std::tuple(place.node, frame.file_id, frame.line), graph_.lines.size());
    if (is_new) {
      graph_.lines.push_back(
          {place.node, Copy(frame.file_id), frame.line, frame.mapping, zeros_, zeros_});
      line_stamps_.push_back(0);
    }
    place.line = line->second;
    return place;
  }

  CallGraph::NodeId NodeOf(const StackFrame& frame) {
    CallGraph::NodeId& node = node_of_name_[frame.name];
    if (node != kUnseen) return node;
    const absl::string_view name = stacks_.names()[frame.name];
    if (!options_.only.empty() && !options_.only.contains(name)) return node = kLeftOut;
    const StringId binary = frame.mapping == kNoMapping ? 0 : profile_.mappings[frame.mapping].file;
    graph_.nodes.push_back({graph_.strings.Intern(name), Copy(frame.file_id), Copy(binary),
                            frame.start_line, frame.has_symbol, zeros_, zeros_});
    node_stamps_.push_back(0);
    return node = graph_.nodes.size() - 1;
  }

  // From the profile's strings to the graph's.
  StringId Copy(StringId id) {
    const auto [copy, is_new] = copies_.try_emplace(id);
    if (is_new) copy->second = graph_.strings.Intern(profile_.strings[id]);
    return copy->second;
  }

  const Profile& profile_;
  const StackTable& stacks_;
  const CallGraphOptions& options_;
  const CallGraph::Values zeros_;
  CallGraph graph_;

  std::vector<std::vector<size_t>> columns_;        // Of each of the profile's types.
  std::vector<std::pair<size_t, int64_t>> values_;  // Of the current sample, by column.

  // The last sample that counted in each item, from 1.
  size_t stamp_ = 0;
  std::vector<size_t> node_stamps_;
  std::vector<size_t> line_stamps_;
  std::vector<size_t> call_stamps_;

  std::vector<CallGraph::NodeId> node_of_name_;
  std::vector<Place> place_of_frame_;
  absl::flat_hash_map<std::tuple<CallGraph::NodeId, StringId, int64_t>, CallGraph::LineId> lines_;
  absl::flat_hash_map<uint64_t, uint32_t> calls_;
  absl::flat_hash_map<uint64_t, uint32_t> sites_;
  absl::flat_hash_map<StringId, StringId> copies_;
};

absl::Status NoSuchFunction(const CallGraph& graph, absl::string_view expression) {
  std::vector<absl::string_view> names;
  names.reserve(graph.nodes.size());
  for (const CallGraph::Node& node : graph.nodes) names.push_back(graph.strings[node.name]);
  const std::vector<absl::string_view> nearest = NearestNames(expression, names);
  std::string message = absl::StrCat("no function with samples matches \"", expression, "\"");
  if (!nearest.empty()) {
    absl::StrAppend(&message, "; the nearest ", nearest.size() == 1 ? "name is" : "names are",
                    " \"", absl::StrJoin(nearest, "\", \""), "\"");
  }
  return absl::NotFoundError(message);
}

}  // namespace

absl::StatusOr<CallGraph> ComputeCallGraph(const Profile& profile, Diagnostics& diagnostics,
                                           const CallGraphOptions& options) {
  std::vector<std::string> names = options.sample_types;
  if (names.empty()) names.emplace_back();
  std::vector<size_t> types;
  for (const std::string& name : names) {
    ASSIGN_OR_RETURN(const size_t type, ChooseSampleType(profile, name));
    WarnOfSaturation(profile, type, diagnostics);
    types.push_back(type);
  }
  const StackTable stacks(profile, diagnostics);
  return GraphBuilder(profile, stacks, options, types).Build();
}

absl::StatusOr<std::vector<CallGraph::NodeId>> FindFunctions(const CallGraph& graph,
                                                             absl::string_view expression) {
  const absl::StatusOr<Pattern> pattern = Pattern::Compile(expression);
  if (!pattern.ok()) {
    return absl::InvalidArgumentError(absl::StrCat("expected ", pattern.status().message()));
  }
  std::vector<CallGraph::NodeId> found;
  for (CallGraph::NodeId id = 0; id < graph.nodes.size(); ++id) {
    const absl::string_view name = graph.strings[graph.nodes[id].name];
    if (pattern->MatchesPart(name)) found.push_back(id);
  }
  if (found.empty()) return NoSuchFunction(graph, expression);
  const auto rank = [&](CallGraph::NodeId id) {
    return std::pair(-Magnitude(graph.nodes[id].cum), graph.strings[graph.nodes[id].name]);
  };
  std::sort(found.begin(), found.end(),
            [&](CallGraph::NodeId a, CallGraph::NodeId b) { return rank(a) < rank(b); });
  return found;
}

}  // namespace profconv
