#include "report/call_graph/neighbours.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "base/status.h"
#include "base/text.h"
#include "report/call_graph/figures.h"
#include "report/text/csv.h"
#include "report/text/table.h"

namespace profconv {
namespace {

absl::string_view Heading(Direction direction) {
  return direction == Direction::kCallers ? "caller" : "callee";
}

absl::string_view NameOf(const CallGraph& graph, CallGraph::NodeId node) {
  return graph.strings[graph.nodes[node].name];
}

absl::string_view FarName(const CallGraph& graph, size_t call, Direction direction) {
  const CallGraph::Call& edge = graph.calls[call];
  return NameOf(graph, direction == Direction::kCallers ? edge.caller : edge.callee);
}

template <typename T>
absl::Span<const T> First(const std::vector<T>& items, size_t limit) {
  return absl::MakeConstSpan(items).subspan(0, limit == 0 ? items.size() : limit);
}

}  // namespace

absl::StatusOr<Neighbours> FindNeighbours(const CallGraph& graph, absl::string_view expression,
                                          Direction direction) {
  ASSIGN_OR_RETURN(const std::vector<CallGraph::NodeId> nodes, FindFunctions(graph, expression));
  Neighbours found = {direction, {}};
  std::vector<size_t> place_of_node(graph.nodes.size(), SIZE_MAX);
  for (const CallGraph::NodeId node : nodes) {
    place_of_node[node] = found.functions.size();
    found.functions.push_back({node, {}});
  }
  for (size_t id = 0; id < graph.calls.size(); ++id) {
    const CallGraph::Call& call = graph.calls[id];
    const size_t place =
        place_of_node[direction == Direction::kCallers ? call.callee : call.caller];
    if (place != SIZE_MAX) found.functions[place].calls.push_back(id);
  }
  const auto rank = [&](size_t call) {
    return std::pair(-Magnitude(graph.calls[call].cum), FarName(graph, call, direction));
  };
  for (Neighbours::Function& function : found.functions) {
    std::sort(function.calls.begin(), function.calls.end(),
              [&](size_t a, size_t b) { return rank(a) < rank(b); });
  }
  return found;
}

std::string NeighboursAsText(const CallGraph& graph, const Neighbours& neighbours, size_t limit,
                             const TextStyle& style) {
  const Figures figures(graph);
  const Direction direction = neighbours.direction;
  std::string text = figures.Total() + "\n\n";
  TextTable table(
      {{"cum"}, {"cum%", TextTable::kShareWidth, true}, {"of it", TextTable::kShareWidth}},
      absl::StrCat("function, ", Heading(direction), "s"), style, text);
  const absl::Span<const Neighbours::Function> shown = First(neighbours.functions, limit);
  for (const Neighbours::Function& function : shown) {
    const CallGraph::Node& node = graph.nodes[function.node];
    const auto cum = static_cast<double>(node.cum.front());
    const auto add_part = [&](int64_t value, absl::string_view name) {
      const auto part = static_cast<double>(value);
      table.Row({figures.Value(value), figures.Share(value), cum == 0 ? "-" : Percent(part, cum)},
                absl::StrCat("  ", name), ToneOfShare(figures.Fraction(value), 1));
    };
    if (&function != shown.data()) text += "\n";
    table.Row({figures.Value(node.cum.front()), figures.Share(node.cum.front())},
              NameOf(graph, function.node), Tone::kHeading);
    if (direction == Direction::kCallees && node.flat.front() != 0) {
      add_part(node.flat.front(), "(its own cost)");
    }
    if (direction == Direction::kCallers && function.calls.empty()) {
      add_part(node.cum.front(), "(no caller is recorded)");
    }
    for (const size_t call : First(function.calls, limit)) {
      add_part(graph.calls[call].cum.front(),
               absl::StrCat(FarName(graph, call, direction),
                            graph.calls[call].is_inlined ? " (inlined)" : ""));
    }
    table.More(function.calls.size() - First(function.calls, limit).size(), 2);
  }
  table.More(neighbours.functions.size() - shown.size());
  return text;
}

std::string NeighboursAsCsv(const CallGraph& graph, const Neighbours& neighbours, size_t limit) {
  std::string text = absl::StrCat("function,", Heading(neighbours.direction), ",cum\n");
  for (const Neighbours::Function& function : First(neighbours.functions, limit)) {
    const std::string name = CsvField(NameOf(graph, function.node));
    for (const size_t call : First(function.calls, limit)) {
      absl::StrAppend(&text, name, ",", CsvField(FarName(graph, call, neighbours.direction)), ",",
                      graph.calls[call].cum.front(), "\n");
    }
  }
  return text;
}

}  // namespace profconv
