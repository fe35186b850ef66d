#ifndef PROFCONV_CONVERTERS_GRAPH_CALLERS_H_
#define PROFCONV_CONVERTERS_GRAPH_CALLERS_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "converters/graph/cost_graph.h"

namespace profconv::graph {

// A graph, arranged for walking from a function to its callers.
//
// Such a walk must not enter a cycle that it can leave only through a function it has passed. So
// each node has one way out, and these form a tree that hangs from kOutside. A walk is safe as long
// as it goes only to nodes whose ways out avoid all that it has passed.
class Callers {
 public:
  struct Edge {
    Node caller = kOutside;
    LocationId site = kNoLocation;
    uint32_t call = 0;        // Of the graph.
    double share = 0;         // Among the callee's edges: the mean over the sample types.
    double share_before = 0;  // That of the edges before it.
  };

  // The nodes whose ways out pass through one node, itself included, have consecutive ranks.
  struct Subtree {
    uint32_t rank = 0;
    uint32_t size = 1;
  };

  explicit Callers(const CostGraph& graph);

  // The largest first, and without a node's calls of itself.
  absl::Span<const Edge> of(Node node) const {
    return {edges_.data() + nodes_[node].first_edge,
            nodes_[node + 1].first_edge - nodes_[node].first_edge};
  }

  // The cost of all those edges together, of one type. Negative costs count as 0.
  double total(Node node, size_t type) const { return totals_[node * types_ + type]; }

  // Where the graph has a cycle that nothing calls, this is no edge of the graph.
  const Edge& way_out(Node node) const {
    return nodes_[node].way_out == kNoEdge ? from_outside_ : edges_[nodes_[node].way_out];
  }

  Subtree subtree(Node node) const { return nodes_[node].subtree; }

 private:
  static constexpr uint32_t kNoEdge = UINT32_MAX;

  struct NodeInfo {
    uint32_t first_edge = 0;
    uint32_t way_out = kNoEdge;
    Subtree subtree;
  };

  void AddEdges(const CostGraph& graph);
  std::vector<Node> ChooseWaysOut(const CostGraph& graph);
  void RankNodes(const std::vector<Node>& order);

  size_t types_;
  std::vector<NodeInfo> nodes_;  // And one more, where the edges end.
  std::vector<Edge> edges_;
  std::vector<double> totals_;
  Edge from_outside_;
};

}  // namespace profconv::graph

#endif  // PROFCONV_CONVERTERS_GRAPH_CALLERS_H_
