#include "converters/perf/machine/address_space.h"

#include <utility>

#include "base/containers/hash_index.h"

namespace profconv::perf {

// A treap: a search tree by start, and a heap by a hash of the start, which keeps it shallow. A
// change copies only the nodes on its path.
struct AddressSpace::Node {
  Region region;
  std::shared_ptr<const Node> left;
  std::shared_ptr<const Node> right;
};

namespace {

using Node = AddressSpace::Node;
using Tree = std::shared_ptr<const Node>;

uint64_t Priority(const Tree& tree) { return HashWord(1, HashWord(0, tree->region.start.value())); }

Tree Make(const Region& region, Tree left = nullptr, Tree right = nullptr) {
  return std::make_shared<const Node>(Node{region, std::move(left), std::move(right)});
}

// The regions that start below `key`.
Tree Below(const Tree& tree, RuntimeAddress key) {
  if (tree == nullptr) return nullptr;
  if (tree->region.start >= key) return Below(tree->left, key);
  Tree right = Below(tree->right, key);
  return right == tree->right ? tree : Make(tree->region, tree->left, std::move(right));
}

// The regions that start at or above `key`.
Tree From(const Tree& tree, RuntimeAddress key) {
  if (tree == nullptr) return nullptr;
  if (tree->region.start < key) return From(tree->right, key);
  Tree left = From(tree->left, key);
  return left == tree->left ? tree : Make(tree->region, std::move(left), tree->right);
}

Tree Join(const Tree& low, const Tree& high) {
  if (low == nullptr || high == nullptr) return low == nullptr ? high : low;
  if (Priority(low) > Priority(high)) return Make(low->region, low->left, Join(low->right, high));
  return Make(high->region, Join(low, high->left), high->right);
}

}  // namespace

const Region* AddressSpace::Find(RuntimeAddress address) const {
  const Node* node = root_.get();
  while (node != nullptr && !node->region.Contains(address)) {
    node = address < node->region.start ? node->left.get() : node->right.get();
  }
  return node == nullptr ? nullptr : &node->region;
}

void AddressSpace::Insert(const Region& region) {
  if (region.limit <= region.start) return;
  const Region* first = Find(region.start);
  const Region* last = Find(region.limit - 1);
  Tree middle = Make(region);
  if (first != nullptr && first->start < region.start) {
    middle = Join(Make({first->start, region.start, first->placement}), middle);
  }
  if (last != nullptr && last->limit > region.limit) {
    middle = Join(middle, Make({region.limit, last->limit, last->placement}));
  }
  const Tree low = Below(root_, first != nullptr ? first->start : region.start);
  root_ = Join(Join(low, middle), From(root_, region.limit));
}

}  // namespace profconv::perf
