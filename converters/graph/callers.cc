#include "converters/graph/callers.h"

#include <algorithm>
#include <queue>
#include <utility>

namespace profconv::graph {
namespace {

double Positive(int64_t cost) { return static_cast<double>(std::max<int64_t>(cost, 0)); }

}  // namespace

Callers::Callers(const CostGraph& graph)
    : types_(graph.types()), nodes_(graph.nodes() + 1), totals_(graph.nodes() * types_) {
  AddEdges(graph);
  RankNodes(ChooseWaysOut(graph));
}

void Callers::AddEdges(const CostGraph& graph) {
  const std::vector<CostGraph::Call>& calls = graph.calls();
  uint32_t count = 0;
  for (const CostGraph::Call& call : calls) {
    if (call.caller != call.callee) ++nodes_[call.callee].first_edge;
  }
  for (NodeInfo& node : nodes_) node.first_edge = count += node.first_edge;
  edges_.resize(count);
  for (uint32_t call = 0; call < calls.size(); ++call) {
    const auto [caller, site, callee] = calls[call];
    if (caller == callee) continue;
    edges_[--nodes_[callee].first_edge] = {caller, site, call};
    for (size_t type = 0; type < types_; ++type) {
      totals_[callee * types_ + type] += Positive(graph.call_costs(call)[type]);
    }
  }

  for (Node node = 0; node < graph.nodes(); ++node) {
    const absl::Span<Edge> edges(edges_.data() + nodes_[node].first_edge, of(node).size());
    double sum = 0;
    for (Edge& edge : edges) {
      edge.share = 1e-12;  // Calls that all cost nothing share evenly.
      for (size_t type = 0; type < types_; ++type) {
        edge.share +=
            Positive(graph.call_costs(edge.call)[type]) / std::max(total(node, type), 1.0);
      }
      sum += edge.share;
    }
    std::sort(edges.begin(), edges.end(), [](const Edge& a, const Edge& b) {
      return std::pair(b.share, a.call) < std::pair(a.share, b.call);
    });
    double before = 0;
    for (Edge& edge : edges) {
      edge.share /= sum;
      edge.share_before = before;
      before += edge.share;
    }
  }
}

// Grows the tree from kOutside, always by the edge with the largest share. Gives the nodes in the
// order in which they joined.
std::vector<Node> Callers::ChooseWaysOut(const CostGraph& graph) {
  // Each node's calls, as a list through the edges.
  std::vector<uint32_t> first_call(graph.nodes(), kNoEdge);
  std::vector<uint32_t> next_call(edges_.size());
  std::vector<double> spent(graph.nodes());
  for (uint32_t edge = 0; edge < edges_.size(); ++edge) {
    next_call[edge] = std::exchange(first_call[edges_[edge].caller], edge);
    spent[edges_[edge].caller] += Positive(graph.call_costs(edges_[edge].call)[0]);
  }
  const auto callee = [&](uint32_t edge) { return graph.calls()[edges_[edge].call].callee; };

  std::vector<Node> order;
  std::vector<bool> has_joined(graph.nodes());
  std::priority_queue<std::pair<double, uint32_t>> offers;
  const auto join = [&](Node node, uint32_t way) {
    if (has_joined[node]) return;
    has_joined[node] = true;
    nodes_[node].way_out = way;
    order.push_back(node);
    for (uint32_t edge = first_call[node]; edge != kNoEdge; edge = next_call[edge]) {
      if (!has_joined[callee(edge)]) offers.emplace(edges_[edge].share, edge);
    }
  };
  const auto grow = [&] {
    while (!offers.empty()) {
      const uint32_t edge = offers.top().second;
      offers.pop();
      join(callee(edge), edge);
    }
  };
  for (Node node = kOutside; node < graph.nodes(); ++node) {
    if (of(node).empty()) join(node, kNoEdge);
  }
  grow();

  // What is left are cycles that nothing calls. Each starts at the node whose calls cost most.
  std::vector<Node> left;
  for (Node node = 0; node < graph.nodes(); ++node) {
    if (!has_joined[node]) left.push_back(node);
  }
  std::stable_sort(left.begin(), left.end(), [&](Node a, Node b) { return spent[a] > spent[b]; });
  for (const Node node : left) {
    join(node, kNoEdge);
    grow();
  }
  return order;
}

void Callers::RankNodes(const std::vector<Node>& order) {
  for (size_t at = order.size() - 1; at > 0; --at) {
    nodes_[way_out(order[at]).caller].subtree.size += nodes_[order[at]].subtree.size;
  }
  std::vector<uint32_t> ranks_given(order.size(), 1);
  for (size_t at = 1; at < order.size(); ++at) {
    const Node parent = way_out(order[at]).caller;
    Subtree& child = nodes_[order[at]].subtree;
    child.rank = nodes_[parent].subtree.rank + ranks_given[parent];
    ranks_given[parent] += child.size;
  }
}

}  // namespace profconv::graph
