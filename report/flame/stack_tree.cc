#include "report/flame/stack_tree.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/reason.h"
#include "report/flame/flame.h"

namespace profconv::flame {
namespace {

constexpr size_t kMaxFrames = 100'000'000;
constexpr uint32_t kUnseen = UINT32_MAX;

}  // namespace

absl::Status CheckFrameCount(const Profile& profile) {
  std::vector<uint32_t> frames(profile.locations.size());
  for (LocationId id = 0; id < frames.size(); ++id) {
    frames[id] = std::max<uint32_t>(1, profile.locations.lines(id).size());
  }
  size_t count = 0;
  for (size_t sample = 0; sample < profile.samples.size(); ++sample) {
    count += profile.samples.stack(sample).size();
  }
  // Nearly every profile is far enough below the limit that its stacks need not be read.
  if (count == 0 || count <= kMaxFrames / *std::max_element(frames.begin(), frames.end()))
    return absl::OkStatus();
  count = 0;
  for (size_t sample = 0; sample < profile.samples.size(); ++sample) {
    for (const LocationId location : profile.samples.stack(sample)) count += frames[location];
  }
  if (count <= kMaxFrames) return absl::OkStatus();
  return Because(kGraphTooLarge,
                 absl::ResourceExhaustedError(absl::StrCat(
                     "the stacks have ", count, " frames, and the limit is ", kMaxFrames)));
}

StackTree::StackTree(const StackTable& stacks, std::function<uint32_t(FrameId)> key_of)
    : stacks_(stacks), key_of_(std::move(key_of)), key_of_frame_(stacks.frames().size(), kUnseen) {}

NodeId StackTree::Add(size_t sample) {
  const absl::Span<const LocationId> stack = stacks_.locations(sample);
  if (stack.empty()) return Child(kRoot, stacks_.no_stack_frame());
  Path& path = recent_[stack.back() % recent_.size()];
  auto location =
      std::mismatch(stack.rbegin(), stack.rend(), path.stack.rbegin(), path.stack.rend()).first;
  path.stack = stack;
  path.nodes.resize(location - stack.rbegin());
  NodeId node = path.nodes.empty() ? kRoot : path.nodes.back();
  for (; location != stack.rend(); ++location) {
    const FrameId end = stacks_.end_frame(*location);
    for (FrameId frame = stacks_.first_frame(*location); frame < end; ++frame) {
      node = Child(node, frame);
    }
    path.nodes.push_back(node);
  }
  return node;
}

void StackTree::Clear() {
  for (const FrameId frame : std::exchange(seen_, {})) key_of_frame_[frame] = kUnseen;
  nodes_ = {Node()};
  later_children_ = {};
  recent_ = {};
}

NodeId StackTree::Child(NodeId parent, FrameId frame) {
  uint32_t& key = key_of_frame_[frame];
  if (key == kUnseen) key = key_of_(seen_.emplace_back(frame));
  const auto next = static_cast<NodeId>(nodes_.size());
  NodeId child = nodes_[parent].first_child;
  if (child == kRoot) {
    child = nodes_[parent].first_child = next;
  } else if (nodes_[child].key != key) {
    child = later_children_.FindOrAdd(
        HashWord(0, uint64_t{parent} << 32 | key), next,
        [&](NodeId other) { return nodes_[other].parent == parent && nodes_[other].key == key; });
  }
  if (child == next) nodes_.push_back({parent, key});
  return child;
}

}  // namespace profconv::flame
