#ifndef PROFCONV_REPORT_CALL_GRAPH_PRUNE_H_
#define PROFCONV_REPORT_CALL_GRAPH_PRUNE_H_

// What of a graph is worth drawing, by its first type.

#include <cstddef>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "report/call_graph/call_graph.h"

namespace profconv {

// The names of at most `limit` functions, for CallGraphOptions::only. Of a graph that has more,
// those with less than half a percent of the whole come last, and only a few of them stay.
absl::flat_hash_set<std::string> FunctionsWorthDrawing(const CallGraph& graph, size_t limit);

// Drops the lightest calls of a graph that has many, but not the heaviest into each function.
void DropLightCalls(CallGraph& graph);

}  // namespace profconv

#endif  // PROFCONV_REPORT_CALL_GRAPH_PRUNE_H_
