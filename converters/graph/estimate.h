#ifndef PROFCONV_CONVERTERS_GRAPH_ESTIMATE_H_
#define PROFCONV_CONVERTERS_GRAPH_ESTIMATE_H_

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "base/diagnostics.h"
#include "converters/graph/cost_graph.h"
#include "profile/profile.h"

namespace profconv::graph {

// Adds samples to the profile, which has the graph's locations and sample types. Each own cost is
// divided among its function's callers in proportion to what their calls cost, and so on up to a
// root. The own costs stay exact. If the graph has calls, a note and a comment say that the stacks
// are estimated.
//
// A graph has exponentially many paths, so a cost is divided only down to about a 20,000th of the
// total. A smaller one goes whole to one caller, and the callers take turns by their shares.
absl::Status EstimateStacks(const CostGraph& graph, LabelSetId labels, absl::string_view input_name,
                            Diagnostics& diagnostics, Profile& profile);

}  // namespace profconv::graph

#endif  // PROFCONV_CONVERTERS_GRAPH_ESTIMATE_H_
