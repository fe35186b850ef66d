#include "report/call_graph/prune.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>
#include <vector>

#include "report/call_graph/figures.h"

namespace profconv {
namespace {

constexpr double kLeastShare = 0.005;
constexpr size_t kFewFunctions = 20;  // So many are drawn, however small.
constexpr size_t kCallsPerFunction = 2;
constexpr size_t kFewCalls = 40;

// A link in a plain chain of calls tells nothing that its neighbours do not. So a function ranks by
// the cost that does not come from its main caller or go to its main callee.
std::vector<double> Interests(const CallGraph& graph) {
  std::vector<double> most_in(graph.nodes.size());
  std::vector<double> most_out(graph.nodes.size());
  for (const CallGraph::Call& call : graph.calls) {
    if (call.caller == call.callee) continue;
    most_in[call.callee] = std::max(most_in[call.callee], Magnitude(call.cum));
    most_out[call.caller] = std::max(most_out[call.caller], Magnitude(call.cum));
  }
  std::vector<double> interests(graph.nodes.size());
  for (size_t id = 0; id < interests.size(); ++id) {
    const double cum = Magnitude(graph.nodes[id].cum);
    interests[id] = Magnitude(graph.nodes[id].flat) + std::abs(cum - most_in[id]) +
                    std::abs(cum - most_out[id]) + cum / 10;
  }
  return interests;
}

}  // namespace

absl::flat_hash_set<std::string> FunctionsWorthDrawing(const CallGraph& graph, size_t limit) {
  const std::vector<double> interests = Interests(graph);
  const double least = kLeastShare * static_cast<double>(graph.types.front().whole);
  const auto is_small = [&](size_t id) {
    return std::max(Magnitude(graph.nodes[id].cum), Magnitude(graph.nodes[id].flat)) < least;
  };
  const auto rank = [&](size_t id) {
    return std::tuple(is_small(id), -interests[id], graph.strings[graph.nodes[id].name]);
  };
  std::vector<size_t> order(graph.nodes.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](size_t a, size_t b) { return rank(a) < rank(b); });
  absl::flat_hash_set<std::string> names;
  for (const size_t id : order) {
    const bool is_enough = order.size() > limit && names.size() >= kFewFunctions && is_small(id);
    if (names.size() == limit || is_enough) break;
    names.emplace(graph.strings[graph.nodes[id].name]);
  }
  return names;
}

void DropLightCalls(CallGraph& graph) {
  std::stable_sort(graph.calls.begin(), graph.calls.end(),
                   [](const CallGraph::Call& a, const CallGraph::Call& b) {
                     return Magnitude(a.cum) > Magnitude(b.cum);
                   });
  const size_t enough = std::max(kFewCalls, kCallsPerFunction * graph.nodes.size());
  std::vector<bool> is_reached(graph.nodes.size());
  std::vector<CallGraph::Call> kept;
  for (CallGraph::Call& call : graph.calls) {
    const bool is_way_in = call.caller != call.callee && !is_reached[call.callee];
    if (is_way_in) is_reached[call.callee] = true;
    if (is_way_in || kept.size() < enough) kept.push_back(std::move(call));
  }
  graph.calls = std::move(kept);
}

}  // namespace profconv
