#include "converters/v8/call_tree.h"

namespace profconv::v8 {

NodeIndex::NodeIndex(const std::vector<Node>& nodes) : small_(2 * nodes.size(), kNoNode) {
  for (size_t index = nodes.size(); index-- > 0;) {
    const int32_t id = nodes[index].id;
    (static_cast<uint32_t>(id) < small_.size() ? small_[id] : others_[id]) = index;
  }
}

std::optional<std::vector<StackId>> AddStacks(const NodeIndex& index, Recording& recording,
                                              NamedBuilder& builder) {
  std::vector<Node>& nodes = recording.nodes;
  for (const Link& link : recording.links) {
    const uint32_t child = index.Find(link.child);
    if (child != kNoNode) nodes[child].parent = index.Find(link.parent);
  }
  constexpr StackId kUnseen = UINT32_MAX;
  std::vector<StackId> stacks(nodes.size(), kUnseen);
  std::vector<uint32_t> path;
  for (uint32_t first = 0; first < nodes.size(); ++first) {
    uint32_t known = first;
    for (; known != kNoNode && stacks[known] == kUnseen; known = nodes[known].parent) {
      if (path.size() == nodes.size()) return std::nullopt;
      path.push_back(known);
    }
    StackId stack = known == kNoNode ? kEmptyStack : stacks[known];
    for (; !path.empty(); path.pop_back()) {
      const Node& node = nodes[path.back()];
      if (node.kind == Node::Kind::kCode) stack = builder.AddStack(stack, node.frame);
      stacks[path.back()] = stack;
    }
  }
  return stacks;
}

}  // namespace profconv::v8
