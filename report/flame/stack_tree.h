#ifndef PROFCONV_REPORT_FLAME_STACK_TREE_H_
#define PROFCONV_REPORT_FLAME_STACK_TREE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "base/containers/hash_index.h"
#include "profile/profile.h"
#include "report/stacks.h"

namespace profconv::flame {

using NodeId = uint32_t;
inline constexpr NodeId kRoot = 0;

// Fails with kGraphTooLarge if the stacks have more frames than a tree is built of. Inlined frames
// can make a small profile a huge tree.
absl::Status CheckFrameCount(const Profile& profile);

// Stacks as a tree, in which those that begin alike share their nodes.
//
// Most stacks differ from a recent one only in their last few frames, and only those are looked up.
// Most nodes have one child, which they point to, so only the other children are hashed.
class StackTree {
 public:
  struct Node {
    NodeId parent = kRoot;  // Always an earlier node.
    uint32_t key = 0;
    NodeId first_child = kRoot;  // kRoot if there is none.
  };

  // Frames with one key and one parent share a node. `key_of` is called once for each frame of the
  // stacks that are added, and for no other. `stacks` must outlive the tree.
  StackTree(const StackTable& stacks, std::function<uint32_t(FrameId)> key_of);

  // Gives the node of the sample's leaf.
  NodeId Add(size_t sample);

  // Leaves only the root, and forgets the keys. It takes no longer than adding the stacks did.
  void Clear();

  const std::vector<Node>& nodes() const { return nodes_; }

 private:
  struct Path {
    absl::Span<const LocationId> stack;  // Leaf first.
    std::vector<NodeId> nodes;           // Root first: each location's last node.
  };

  NodeId Child(NodeId parent, FrameId frame);

  const StackTable& stacks_;
  std::function<uint32_t(FrameId)> key_of_;
  std::vector<uint32_t> key_of_frame_;
  std::vector<FrameId> seen_;  // Those that have a key.
  std::vector<Node> nodes_ = {Node()};
  HashIndex later_children_;
  std::array<Path, 61> recent_;  // By the outermost location, since threads' samples interleave.
};

}  // namespace profconv::flame

#endif  // PROFCONV_REPORT_FLAME_STACK_TREE_H_
