#ifndef PROFCONV_REPORT_CALL_GRAPH_NEIGHBOURS_H_
#define PROFCONV_REPORT_CALL_GRAPH_NEIGHBOURS_H_

// Who calls some functions, or what they call, by the first type of a graph:
//
//   ASSIGN_OR_RETURN(CallGraph graph, ComputeCallGraph(profile, diagnostics, {{sample_type}}));
//   ASSIGN_OR_RETURN(Neighbours callers, FindNeighbours(graph, "^alloc$", Direction::kCallers));
//   std::string text = NeighboursAsText(graph, callers);

#include <cstddef>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "report/call_graph/call_graph.h"
#include "report/text_style.h"

namespace profconv {

enum class Direction { kCallers, kCallees };

struct Neighbours {
  struct Function {
    CallGraph::NodeId node = 0;
    std::vector<size_t> calls;  // In CallGraph::calls, the costliest first.
  };

  Direction direction = Direction::kCallers;
  std::vector<Function> functions;  // The costliest first.
};

// Fails as FindFunctions does.
absl::StatusOr<Neighbours> FindNeighbours(const CallGraph& graph, absl::string_view expression,
                                          Direction direction);

// Both cut each list after `limit` entries, unless that is 0.
std::string NeighboursAsText(const CallGraph& graph, const Neighbours& neighbours, size_t limit = 0,
                             const TextStyle& style = {});

// The columns are `function`, `caller` or `callee`, and `cum`.
std::string NeighboursAsCsv(const CallGraph& graph, const Neighbours& neighbours, size_t limit = 0);

}  // namespace profconv

#endif  // PROFCONV_REPORT_CALL_GRAPH_NEIGHBOURS_H_
