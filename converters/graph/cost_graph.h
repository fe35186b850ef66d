#ifndef PROFCONV_CONVERTERS_GRAPH_COST_GRAPH_H_
#define PROFCONV_CONVERTERS_GRAPH_COST_GRAPH_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "base/containers/hash_index.h"
#include "profile/profile.h"

namespace profconv::graph {

// A function, or a function in one context. Several nodes may have the same name.
using Node = uint32_t;

// What calls the functions that start a stack.
inline constexpr Node kOutside = 0;

inline constexpr LocationId kNoLocation = UINT32_MAX;

// What a profiler knows that keeps no stacks: each function's own costs, and what its calls cost
// with all that they lead to. Every row of costs has one for each sample type, and equal rows add
// up.
class CostGraph {
 public:
  struct Own {
    Node node = kOutside;
    LocationId location = kNoLocation;  // In `node`. There is none in kOutside.
    LocationId callee = kNoLocation;    // Where known: the cost is that of this, called from there.
  };
  struct Call {
    Node caller = kOutside;
    LocationId site = kNoLocation;  // In the caller. There is none in kOutside.
    Node callee = kOutside;
  };

  explicit CostGraph(size_t types) : types_(types) {}

  Node AddNode() { return nodes_++; }

  // These give the row to add to, which lives until the next is asked for.
  absl::Span<int64_t> CostsOf(const Own& own);
  absl::Span<int64_t> CostsOf(const Call& call);

  // Gives each call the callee that `replace` gives for its own.
  void ReplaceCallees(absl::FunctionRef<Node(Node)> replace);

  // Adds a call from outside for what each function costs beyond the calls to it.
  void AddUnexplainedCalls();

  size_t types() const { return types_; }
  size_t nodes() const { return nodes_; }
  const std::vector<Own>& owns() const { return owns_; }
  const std::vector<Call>& calls() const { return calls_; }
  absl::Span<const int64_t> own_costs(size_t own) const {
    return {&own_costs_[own * types_], types_};
  }
  absl::Span<const int64_t> call_costs(size_t call) const {
    return {&call_costs_[call * types_], types_};
  }

 private:
  size_t types_;
  Node nodes_ = kOutside + 1;
  std::vector<Own> owns_;
  std::vector<Call> calls_;
  std::vector<int64_t> own_costs_;
  std::vector<int64_t> call_costs_;
  HashIndex own_index_;
  HashIndex call_index_;
};

}  // namespace profconv::graph

#endif  // PROFCONV_CONVERTERS_GRAPH_COST_GRAPH_H_
