#include "export/svg/layout.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "report/flame/stack_tree.h"

namespace profconv::svg {
namespace {

using flame::kRoot;
using flame::NodeId;

// A tree of calls whose keys are a name and a kind, and the sums under each node.
class WeighedTree {
 public:
  WeighedTree(const Profile& profile, const StackTable& stacks, size_t sample_type)
      : kinds_(profile, stacks),
        tree_(stacks,
              [&](FrameId id) {
                const StackFrame& frame = stacks.frames()[id];
                return frame.name * kFrameKindCount + static_cast<size_t>(kinds_.Of(frame));
              }),
        signs_(stacks.names().size()) {
    for (size_t sample = 0; sample < profile.samples.size(); ++sample) {
      const auto value = static_cast<double>(profile.samples.value(sample, sample_type));
      if (value == 0) continue;
      const NodeId leaf = tree_.Add(sample);
      sums_.resize(tree_.nodes().size());
      (value > 0 ? sums_[leaf].after : sums_[leaf].before) += std::max(value, -value);
    }
    for (NodeId id = sums_.size() - 1; id > kRoot; --id) {
      Sums& own = sums_[id];
      Sums& parent = sums_[tree_.nodes()[id].parent];
      parent.after += own.after;
      parent.before += own.before;
      own.next_sibling = std::exchange(parent.first_child, id);
      signs_[tree_.nodes()[id].key / kFrameKindCount] |=
          (own.after > 0 ? kPositive : 0) | (own.before > 0 ? kNegative : 0);
    }
  }

  // The nodes that share a box: they have one name, and parents that share a box.
  struct Group {
    Box box;
    std::vector<NodeId> nodes;
    std::array<double, kFrameKindCount> width_of_kind = {};
  };

  Group Root() const {
    Group root = {{}, {kRoot}};
    root.box.after = sums_[kRoot].after;
    root.box.before = sums_[kRoot].before;
    return root;
  }

  std::vector<Group> Children(const Group& parent) const {
    std::vector<Group> groups;
    absl::flat_hash_map<StringId, size_t> by_name;
    for (const NodeId node : parent.nodes) {
      for (NodeId id = sums_[node].first_child; id != kRoot; id = sums_[id].next_sibling) {
        const uint32_t key = tree_.nodes()[id].key;
        const StringId name = key / kFrameKindCount;
        const auto [entry, is_new] = by_name.try_emplace(name, groups.size());
        Group& group = is_new ? groups.emplace_back(Group{{name}}) : groups[entry->second];
        group.nodes.push_back(id);
        group.box.after += sums_[id].after;
        group.box.before += sums_[id].before;
        group.width_of_kind[key % kFrameKindCount] += sums_[id].after + sums_[id].before;
      }
    }
    for (auto& [box, nodes, widths] : groups) {
      box.kind =
          static_cast<FrameKind>(std::max_element(widths.begin(), widths.end()) - widths.begin());
      box.depth = parent.box.depth + 1;
      box.is_one_sided = signs_[box.name] != (kPositive | kNegative);
    }
    return groups;
  }

 private:
  static constexpr uint8_t kPositive = 1;
  static constexpr uint8_t kNegative = 2;

  struct Sums {
    double after = 0;
    double before = 0;
    NodeId first_child = kRoot;
    NodeId next_sibling = kRoot;
  };

  const FrameKinds kinds_;
  flame::StackTree tree_;
  std::vector<Sums> sums_ = {Sums()};  // By node.
  std::vector<uint8_t> signs_;         // By name.
};

}  // namespace

Layout LayOut(const Profile& profile, const StackTable& stacks, size_t sample_type,
              double least_share, size_t max_rows) {
  using Group = WeighedTree::Group;
  const WeighedTree tree(profile, stacks, sample_type);
  std::vector<Group> row = {tree.Root()};
  const double least = row[0].box.width() * least_share;
  const auto is_narrow = [&](const Group& group) { return group.box.width() < least; };
  const auto comes_first = [&](const Group& a, const Group& b) {
    if (a.box.width() != b.box.width()) return a.box.width() > b.box.width();
    return stacks.names()[a.box.name] < stacks.names()[b.box.name];
  };
  Layout layout;
  if (row[0].box.width() == 0) return layout;
  for (size_t depth = 0; depth < max_rows && !row.empty(); ++depth) {
    std::vector<Group> next;
    for (const Group& parent : row) {
      layout.boxes.push_back(parent.box);
      std::vector<Group> children = tree.Children(parent);
      children.erase(std::remove_if(children.begin(), children.end(), is_narrow), children.end());
      std::sort(children.begin(), children.end(), comes_first);
      double left = parent.box.left;
      for (Group& child : children) {
        child.box.left = std::exchange(left, left + child.box.width());
        next.push_back(std::move(child));
      }
    }
    row = std::move(next);
  }
  layout.is_cut = !row.empty();
  return layout;
}

}  // namespace profconv::svg
