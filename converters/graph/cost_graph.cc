#include "converters/graph/cost_graph.h"

#include <algorithm>
#include <cstring>

#include "profile/builder.h"

namespace profconv::graph {
namespace {

// A key is three numbers, without padding.
template <typename Key>
absl::Span<int64_t> RowOf(const Key& key, size_t types, HashIndex& index, std::vector<Key>& keys,
                          std::vector<int64_t>& costs) {
  static_assert(sizeof(Key) == 3 * sizeof(uint32_t));
  const size_t row = index.FindOrAdd(
      HashBytes(0, &key, sizeof key), keys.size(),
      [&](uint32_t other) { return std::memcmp(&keys[other], &key, sizeof key) == 0; });
  if (row == keys.size()) {
    keys.push_back(key);
    costs.resize(costs.size() + types);
  }
  return {&costs[row * types], types};
}

}  // namespace

absl::Span<int64_t> CostGraph::CostsOf(const Own& own) {
  return RowOf(own, types_, own_index_, owns_, own_costs_);
}

absl::Span<int64_t> CostGraph::CostsOf(const Call& call) {
  return RowOf(call, types_, call_index_, calls_, call_costs_);
}

void CostGraph::ReplaceCallees(absl::FunctionRef<Node(Node)> replace) {
  for (Call& call : calls_) call.callee = replace(call.callee);
}

void CostGraph::AddUnexplainedCalls() {
  // A profiler's own sums are a little off, as where a signal or the program's end cuts a call.
  constexpr double kTolerance = 1e-3;
  std::vector<double> spent(nodes_ * types_);
  std::vector<double> explained(nodes_ * types_);
  const auto add = [&](std::vector<double>& sums, Node node, absl::Span<const int64_t> costs) {
    for (size_t type = 0; type < types_; ++type) {
      sums[node * types_ + type] += static_cast<double>(costs[type]);
    }
  };
  for (size_t own = 0; own < owns_.size(); ++own) add(spent, owns_[own].node, own_costs(own));
  for (size_t call = 0; call < calls_.size(); ++call) {
    if (calls_[call].caller == calls_[call].callee) continue;
    add(spent, calls_[call].caller, call_costs(call));
    add(explained, calls_[call].callee, call_costs(call));
  }
  for (size_t at = types_; at < spent.size(); ++at) {
    const double rest = std::min(spent[at] - explained[at], 9e18);
    if (rest < 1 || rest <= kTolerance * spent[at]) continue;
    int64_t& cost =
        CostsOf(Call{kOutside, kNoLocation, static_cast<Node>(at / types_)})[at % types_];
    cost = SaturatingAdd(cost, static_cast<int64_t>(rest));
  }
}

}  // namespace profconv::graph
