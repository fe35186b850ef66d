#ifndef PROFCONV_REPORT_CALL_GRAPH_CALL_GRAPH_H_
#define PROFCONV_REPORT_CALL_GRAPH_CALL_GRAPH_H_

// Who calls whom, from which line, and at what cost. Callers, DOT, callgrind and source listings
// are all views of this one graph, whose functions are those of ComputeTop: one for each name.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "base/diagnostics.h"
#include "profile/profile.h"

namespace profconv {

struct CallGraphOptions {
  // Names or indices. If there are none, or for an empty one, the profile's default.
  std::vector<std::string> sample_types;

  bool with_lines = false;  // Fill `lines` and `sites`.

  // If not empty, only the functions of these names get a node. A call then leads from one of them
  // to the next, whatever lies between, and no own cost moves.
  absl::flat_hash_set<std::string> only;
};

// A sample counts once in each `cum`, however often it recurs there. Samples whose values are all
// zero add no item. Items are in the order in which the samples first reach them.
struct CallGraph {
  using NodeId = uint32_t;
  using LineId = uint32_t;
  using Values = absl::InlinedVector<int64_t, 2>;  // One for each of `types`.

  struct Type {
    std::string name;
    std::string unit;
    int64_t net = 0;    // The sum of all samples.
    int64_t whole = 0;  // What shares are of: the base, or else the sum without signs.
  };

  // A function. Where several of one name exist, the rest describes the first.
  struct Node {
    StringId name = 0;  // These three are in `strings`. Without a symbol it is "[libc.so.6]".
    StringId file = 0;
    StringId binary = 0;  // Its path.
    int64_t start_line = 0;
    bool has_symbol = false;
    Values flat;  // Of the samples that end here.
    Values cum;   // Of those that pass through.
  };

  struct Call {
    NodeId caller = 0;
    NodeId callee = 0;
    bool is_inlined = true;   // In every sample.
    bool is_indirect = true;  // In every sample, CallGraphOptions::only left out frames between.
    Values cum;
  };

  // A line of source, as far as one function holds it. The file or the number may be unknown: 0.
  struct Line {
    NodeId node = 0;
    StringId file = 0;
    int64_t number = 0;
    MappingId mapping = kNoMapping;  // In the profile: the first that has code of this line.
    Values flat;
    Values cum;
  };

  // A call from one line. The sites of a Call add up to it: a sample counts at its outermost.
  struct Site {
    LineId line = 0;
    NodeId callee = 0;
    Values cum;
  };

  std::vector<Type> types;
  bool is_difference = false;
  StringTable strings;
  std::vector<Node> nodes;
  std::vector<Call> calls;
  std::vector<Line> lines;
  std::vector<Site> sites;
};

// Fails if the profile lacks a sample type.
absl::StatusOr<CallGraph> ComputeCallGraph(const Profile& profile, Diagnostics& diagnostics,
                                           const CallGraphOptions& options = {});

// The functions in part of whose name an RE2 expression matches, by falling `cum` of the first
// type. If there is none, the error lists the nearest names.
absl::StatusOr<std::vector<CallGraph::NodeId>> FindFunctions(const CallGraph& graph,
                                                             absl::string_view expression);

}  // namespace profconv

#endif  // PROFCONV_REPORT_CALL_GRAPH_CALL_GRAPH_H_
