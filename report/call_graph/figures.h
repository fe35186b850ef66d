#ifndef PROFCONV_REPORT_CALL_GRAPH_FIGURES_H_
#define PROFCONV_REPORT_CALL_GRAPH_FIGURES_H_

// The first type of a graph, as the views for people rank and write it.

#include <cmath>
#include <cstdint>
#include <string>
#include <utility>

#include "report/call_graph/call_graph.h"

namespace profconv {

inline double Magnitude(const CallGraph::Values& values) {
  return std::abs(static_cast<double>(values.front()));
}

class Figures {
 public:
  Figures(CallGraph::Type type, bool is_difference)
      : type_(std::move(type)), is_difference_(is_difference) {}
  explicit Figures(const CallGraph& graph) : Figures(graph.types.front(), graph.is_difference) {}

  std::string Value(int64_t value) const;  // "1.25s", or "+1.25s" in a difference.
  std::string Share(int64_t value) const;  // "12.3%"

  // Of the whole, from 0. A difference can pass 1.
  double Fraction(int64_t value) const;

  // "cpu: 2.50s in all", with what the shares are of where that is another figure.
  std::string Total() const;

 private:
  CallGraph::Type type_;
  bool is_difference_;
};

}  // namespace profconv

#endif  // PROFCONV_REPORT_CALL_GRAPH_FIGURES_H_
