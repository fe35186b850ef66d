#include "report/flame/data/calls.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "report/frame_kind.h"

namespace profconv::flame {
namespace {

// Numbers ids in the order in which they are first asked for, and lists them.
class Renumbering {
 public:
  Renumbering(size_t count, std::vector<StringId>& list) : numbers_(count, kUnseen), list_(list) {}

  uint32_t Of(StringId id) {
    if (numbers_[id] == kUnseen) {
      numbers_[id] = list_.size();
      list_.push_back(id);
    }
    return numbers_[id];
  }

 private:
  static constexpr uint32_t kUnseen = UINT32_MAX;

  std::vector<uint32_t> numbers_;
  std::vector<StringId>& list_;
};

class FrameCollector {
 public:
  FrameCollector(const Profile& profile, const StackTable& stacks, Calls& calls)
      : stacks_(stacks),
        kinds_(profile, stacks),
        calls_(calls),
        names_(stacks.names().size(), calls.names),
        binaries_(stacks.binaries().size(), calls.binaries),
        files_(profile.strings.size(), calls.files) {
    binaries_.Of(0);
    files_.Of(0);
  }

  uint32_t Find(FrameId id) {
    const auto line = [](int64_t number) {
      return static_cast<uint32_t>(std::clamp<int64_t>(number, 0, UINT32_MAX));
    };
    const StackFrame& frame = stacks_.frames()[id];
    const Fields fields = {names_.Of(frame.name),
                           static_cast<uint32_t>(kinds_.Of(frame)),
                           binaries_.Of(frame.mapping == kNoMapping ? 0 : frame.binary),
                           files_.Of(frame.file_id),
                           line(frame.line),
                           line(frame.start_line)};
    const auto [entry, is_new] = by_fields_.try_emplace(fields, calls_.frames.size());
    if (is_new) {
      calls_.frames.push_back(id);
      for (const uint32_t field : fields) calls_.frame_column.Add(field);
    }
    return entry->second;
  }

 private:
  using Fields = std::array<uint32_t, 6>;

  const StackTable& stacks_;
  const FrameKinds kinds_;
  Calls& calls_;
  Renumbering names_;
  Renumbering binaries_;
  Renumbering files_;
  absl::flat_hash_map<Fields, uint32_t> by_fields_;
};

// A sample whose events cancel out still has values in a part of the time.
std::vector<bool> SamplesWithValues(const Profile& profile) {
  std::vector<bool> has_value(profile.samples.size());
  for (size_t sample = 0; sample < has_value.size(); ++sample) {
    profile.samples.ForEachValue(sample, [&](size_t, int64_t) { has_value[sample] = true; });
  }
  for (const Timeline::Event& event : profile.timeline.events()) has_value[event.sample] = true;
  return has_value;
}

// Gives each node's place in preorder.
std::vector<NodeId> PackInPreorder(const std::vector<StackTree::Node>& nodes, Column& column) {
  // First the size of each subtree; then, once a node is placed, the place for its next child.
  std::vector<uint32_t> room(nodes.size(), 1);
  for (NodeId id = nodes.size() - 1; id > kRoot; --id) room[nodes[id].parent] += room[id];
  room[kRoot] = 1;
  struct Placed {
    uint32_t depth = 0;
    uint32_t frame = 0;
  };
  std::vector<Placed> placed(nodes.size());
  std::vector<NodeId> place(nodes.size());
  for (NodeId id = kRoot + 1; id < nodes.size(); ++id) {
    const NodeId parent = nodes[id].parent;
    place[id] = room[parent];
    room[parent] += std::exchange(room[id], place[id] + 1);
    placed[place[id]] = {placed[place[parent]].depth + 1, nodes[id].key};
  }
  for (size_t at = 1; at < placed.size(); ++at) {
    column.Add(placed[at - 1].depth + 1 - placed[at].depth);
    column.Add(placed[at].frame);
  }
  return place;
}

}  // namespace

Calls CollectCalls(const Profile& profile, const StackTable& stacks) {
  Calls calls;
  FrameCollector frames(profile, stacks, calls);
  StackTree tree(stacks, [&](FrameId id) { return frames.Find(id); });
  const std::vector<bool> has_value = SamplesWithValues(profile);
  calls.node_of_sample.resize(has_value.size(), kRoot);
  for (size_t sample = 0; sample < has_value.size(); ++sample) {
    constexpr size_t kLookAhead = 8;
    if (sample + kLookAhead < has_value.size()) stacks.PrefetchStack(sample + kLookAhead);
    if (has_value[sample]) calls.node_of_sample[sample] = tree.Add(sample);
  }
  const std::vector<NodeId> place = PackInPreorder(tree.nodes(), calls.node_column);
  for (NodeId& node : calls.node_of_sample) node = place[node];
  calls.node_count = place.size();
  return calls;
}

}  // namespace profconv::flame
