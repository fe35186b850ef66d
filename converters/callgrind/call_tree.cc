#include "converters/callgrind/call_tree.h"

#include <algorithm>
#include <iterator>
#include <tuple>

#include "profile/builder.h"

namespace profconv::callgrind {

void CallTree::Open(StringId symbol) {
  Close();
  open_.symbol = symbol;
  open_.site = open_.location = 0;
  open_.depth = 1;
  open_.costs.clear();
  open_.callees.clear();
  calls_.clear();
  is_open_ = true;
}

void CallTree::AddOwn(LocationId location, absl::Span<const int64_t> costs) {
  // Each call has one line of its own. With more, something else has summed up the file.
  if (!open_.costs.empty()) GiveUp();
  open_.location = location;
  open_.costs.assign(costs.begin(), costs.end());
}

void CallTree::GiveUp() {
  is_tree_ = false;
  waiting_ = std::vector<Block>();
}

void CallTree::Close() {
  if (!std::exchange(is_open_, false) || !is_tree_) return;
  if (calls_.size() > waiting_.size() || waiting_.size() > kMaxWaiting) return GiveUp();
  const size_t first = waiting_.size() - calls_.size();
  for (size_t at = 0; at < calls_.size(); ++at) {
    Block& callee = waiting_[first + at];
    if (callee.symbol != calls_[at].second || callee.depth == kMaxDepth) return GiveUp();
    callee.site = calls_[at].first;
    open_.depth = std::max(open_.depth, callee.depth + 1);
    open_.callees.push_back(std::move(callee));
  }
  waiting_.resize(first);
  MergeEqual(open_.callees);
  waiting_.push_back(std::move(open_));
}

void CallTree::MergeEqual(std::vector<Block>& blocks) {
  if (blocks.size() < 2) return;
  const auto key = [](const Block& of) { return std::tuple(of.site, of.symbol, of.location); };
  std::sort(blocks.begin(), blocks.end(),
            [&](const Block& a, const Block& b) { return key(a) < key(b); });
  std::vector<Block> merged;
  for (size_t at = 0; at < blocks.size();) {
    Block& sum = merged.emplace_back(std::move(blocks[at]));
    const size_t callees = sum.callees.size();
    for (++at; at < blocks.size() && key(blocks[at]) == key(sum); ++at) {
      Block& other = blocks[at];
      sum.costs.resize(std::max(sum.costs.size(), other.costs.size()));
      for (size_t type = 0; type < other.costs.size(); ++type) {
        sum.costs[type] = SaturatingAdd(sum.costs[type], other.costs[type]);
      }
      std::move(other.callees.begin(), other.callees.end(), std::back_inserter(sum.callees));
    }
    if (sum.callees.size() > callees) MergeEqual(sum.callees);
  }
  blocks = std::move(merged);
}

void CallTree::AddSamples(const Block& block, StackId caller, LabelSetId labels,
                          NamedBuilder& builder) {
  for (uint32_t type = 0; type < block.costs.size(); ++type) {
    if (block.costs[type] == 0) continue;
    builder.Add(builder.AddStack(caller, block.location), labels, {{type, block.costs[type]}});
  }
  for (const Block& callee : block.callees) {
    AddSamples(callee, builder.AddStack(caller, callee.site), labels, builder);
  }
}

bool CallTree::Finish(LabelSetId labels, NamedBuilder& builder) {
  Close();
  for (const Block& root : waiting_) AddSamples(root, kEmptyStack, labels, builder);
  return is_tree_;
}

}  // namespace profconv::callgrind
