#include "report/call_graph/dot.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "base/io/run_program.h"
#include "base/status.h"
#include "base/text.h"
#include "report/call_graph/call_graph.h"
#include "report/call_graph/figures.h"
#include "report/call_graph/prune.h"
#include "report/text/table.h"

namespace profconv {
namespace {

constexpr size_t kNameWidth = 160;
constexpr size_t kLineWidth = 28;

// For a quoted string, in which Graphviz reads backslashes and HTML's entities.
std::string Escaped(absl::string_view printable) {
  return absl::StrReplaceAll(printable, {{"\\", "\\\\"}, {"\"", "\\\""}, {"&", "&amp;"}});
}

// A long name goes on in a new line after one of its separators.
std::string Wrapped(absl::string_view name) {
  const std::string fitted = Fit(name, kNameWidth);
  std::string label;
  for (absl::string_view rest = fitted; !rest.empty();) {
    size_t size = rest.size();
    if (size > kLineWidth) {
      constexpr absl::string_view kSeparators = ":./, ";
      size_t at = rest.find_last_of(kSeparators, kLineWidth);
      if (at == absl::string_view::npos || at < kLineWidth / 4) {
        at = rest.find_first_of(kSeparators, kLineWidth);
      }
      size = std::min(rest.find_first_not_of(kSeparators, at), rest.size());
    }
    absl::StrAppend(&label, Escaped(rest.substr(0, size)), "\\n");
    rest.remove_prefix(size);
  }
  return label;
}

// From grey to red as the cost grows, or to blue as it falls in a difference. It is in HSV.
std::string Colour(int64_t value, double fraction, bool is_pale) {
  const double strength = std::sqrt(std::min(fraction, 1.0));
  return absl::StrFormat("\"%.2f %.2f %.2f\"", value < 0 ? 0.6 : 0.03,
                         strength * (is_pale ? 0.3 : 0.9), is_pale ? 0.98 : 0.6 + 0.1 * strength);
}

void AppendNodes(const CallGraph& graph, std::string& dot) {
  const Figures figures(graph);
  double most_flat = 1;
  for (const CallGraph::Node& node : graph.nodes) {
    most_flat = std::max(most_flat, Magnitude(node.flat));
  }
  for (size_t id = 0; id < graph.nodes.size(); ++id) {
    const CallGraph::Node& node = graph.nodes[id];
    const int64_t flat = node.flat.front();
    const int64_t cum = node.cum.front();
    std::string label = Wrapped(graph.strings[node.name]);
    if (flat != 0)
      absl::StrAppend(&label, "own ", figures.Value(flat), " (", figures.Share(flat), ")\\n");
    if (cum != flat) {
      absl::StrAppend(&label, "total ", figures.Value(cum), " (", figures.Share(cum), ")\\n");
    }
    absl::StrAppendFormat(&dot, "  n%d [label=\"%s\" fontsize=%.1f color=%s fillcolor=%s]\n", id,
                          label, 10 + 16 * std::sqrt(Magnitude(node.flat) / most_flat),
                          Colour(cum, figures.Fraction(cum), /*is_pale=*/false),
                          Colour(cum, figures.Fraction(cum), /*is_pale=*/true));
  }
}

void AppendCalls(const CallGraph& graph, std::string& dot) {
  const Figures figures(graph);
  for (const CallGraph::Call& call : graph.calls) {
    const int64_t cum = call.cum.front();
    const double fraction = std::min(figures.Fraction(cum), 1.0);
    absl::StrAppendFormat(
        &dot, "  n%d -> n%d [label=\" %s%s\" penwidth=%.1f weight=%d color=%s%s]\n", call.caller,
        call.callee, figures.Value(cum), call.is_inlined ? "\\n inlined" : "", 1 + 6 * fraction,
        1 + static_cast<int>(99 * fraction), Colour(cum, fraction, /*is_pale=*/false),
        call.is_indirect ? " style=dashed" : "");
  }
}

}  // namespace

absl::StatusOr<std::string> CallGraphAsDot(const Profile& profile, Diagnostics& diagnostics,
                                           const DotOptions& options) {
  CallGraphOptions wanted = {{options.sample_type}};
  ASSIGN_OR_RETURN(CallGraph graph, ComputeCallGraph(profile, diagnostics, wanted));
  const size_t functions = graph.nodes.size();
  if (options.limit != 0 && functions > options.limit) {
    wanted.only = FunctionsWorthDrawing(graph, options.limit);
    Diagnostics said_already;
    ASSIGN_OR_RETURN(graph, ComputeCallGraph(profile, said_already, wanted));
  }
  const size_t calls = graph.calls.size();
  if (options.limit != 0) DropLightCalls(graph);

  std::string heading;
  if (!options.title.empty()) heading = Escaped(Printable(options.title)) + "\\l";
  absl::StrAppend(&heading, Escaped(Figures(graph).Total()), "\\l");
  if (graph.nodes.size() < functions) {
    absl::StrAppend(&heading, graph.nodes.size(), " of ", functions,
                    " functions; a dashed edge passes through others\\l");
  }
  if (graph.calls.size() < calls) {
    absl::StrAppend(&heading, "without the ", Count(calls - graph.calls.size(), "lightest edge"),
                    "\\l");
  }
  std::string dot = absl::StrCat("digraph calls {\n  graph [label=\"", heading,
                                 "\" labelloc=t labeljust=l fontname=Helvetica fontsize=16]\n"
                                 "  node [shape=box style=filled fontname=Helvetica]\n"
                                 "  edge [fontname=Helvetica fontsize=10]\n");
  AppendNodes(graph, dot);
  AppendCalls(graph, dot);
  return dot + "}\n";
}

absl::StatusOr<std::string> LayOutDot(absl::string_view dot, absl::string_view format) {
  absl::StatusOr<std::string> picture = RunProgram({"dot", absl::StrCat("-T", format)}, dot);
  if (absl::IsNotFound(picture.status())) {
    return Because(kNoGraphviz, absl::NotFoundError("Graphviz's program dot is not on PATH"));
  }
  return picture;
}

}  // namespace profconv
