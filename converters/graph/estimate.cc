#include "converters/graph/estimate.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "base/status.h"
#include "converters/graph/callers.h"
#include "profile/named_builder.h"

namespace profconv::graph {
namespace {

using Costs = absl::InlinedVector<int64_t, 4>;
using Edge = Callers::Edge;

// The size of a cost is its share of the total, as the mean over the sample types, in grains.
constexpr double kGrains = 20'000;
// What the small callers together would get is not worth a stack below this size.
constexpr double kLeastSize = 1.0 / 16;
constexpr size_t kMaxDepth = 512;
// With so many frames, nothing more is divided.
constexpr size_t kEnoughFrames = size_t{1} << 24;

// Takes `part` of `whole` out of `cost`, and gives it.
int64_t TakeShare(int64_t& cost, double part, double whole) {
  const double exact = static_cast<double>(cost) * (part / whole);
  const bool is_all = !(part < whole) || std::abs(exact) >= std::abs(static_cast<double>(cost));
  const int64_t share = is_all ? cost : std::llround(exact);
  cost -= share;
  return share;
}

class Estimator {
 public:
  Estimator(const CostGraph& graph, LabelSetId labels, Profile& profile)
      : graph_(graph),
        callers_(graph),
        labels_(labels),
        profile_(profile),
        grains_per_unit_(graph.types()),
        turns_(graph.nodes()) {}

  // Gives false if there are too many frames.
  bool Run() {
    for (const auto& [size, index] : OwnsBySize()) {
      const CostGraph::Own& own = graph_.owns()[index];
      stack_.clear();
      passed_.clear();
      if (own.callee != kNoLocation) stack_.push_back(own.callee);
      const absl::Span<const int64_t> costs = graph_.own_costs(index);
      Climb({own.node, own.location}, Costs(costs.begin(), costs.end()));
      if (frames_ > NamedBuilder::kMaxFrames) return false;
    }
    return true;
  }

 private:
  // Costs that take turns one after another are then alike, which makes the turns fair.
  std::vector<std::pair<double, size_t>> OwnsBySize() {
    for (size_t own = 0; own < graph_.owns().size(); ++own) {
      for (size_t type = 0; type < graph_.types(); ++type) {
        grains_per_unit_[type] += std::abs(static_cast<double>(graph_.own_costs(own)[type]));
      }
    }
    for (double& scale : grains_per_unit_) {
      scale = kGrains / static_cast<double>(graph_.types()) / std::max(scale, 1.0);
    }
    std::vector<std::pair<double, size_t>> owns;
    for (size_t own = 0; own < graph_.owns().size(); ++own) {
      owns.emplace_back(-SizeOf(graph_.own_costs(own)), own);
    }
    std::sort(owns.begin(), owns.end());
    return owns;
  }

  double SizeOf(absl::Span<const int64_t> costs) const {
    double size = 0;
    for (size_t type = 0; type < costs.size(); ++type) {
      size += std::abs(static_cast<double>(costs[type])) * grains_per_unit_[type];
    }
    return size;
  }

  // Continues the stack with this edge, and adds all the samples that the costs then end up in.
  void Climb(const Edge& first, const Costs& costs) {
    const double size = SizeOf(costs);
    if (size == 0) return;
    const size_t frames = stack_.size();
    const size_t passed = passed_.size();
    for (const Edge* edge = &first;;) {
      const Node node = edge->caller;
      if (node == kOutside || stack_.size() == kMaxDepth) {
        AddSample(costs);
        break;
      }
      stack_.push_back(edge->site);
      passed_.push_back(callers_.subtree(node));
      if (callers_.of(node).size() <= 1) {
        edge = &callers_.way_out(node);
        // The call into a cycle that nothing calls is not among the edges, but the cycle's are.
        if (edge->caller == kOutside && !callers_.of(node).empty()) edge = &Choose(node, 0);
      } else if (size < 1 || frames_ > kEnoughFrames) {
        edge = &Choose(node, 0);
      } else {
        Divide(node, size, costs);
        break;
      }
    }
    stack_.resize(frames);
    passed_.resize(passed);
  }

  bool IsSafe(Node node, const Edge& edge) const {
    if (edge.caller == callers_.way_out(node).caller) return true;
    const uint32_t rank = callers_.subtree(edge.caller).rank;
    uint32_t crossings = 0;
    for (const Callers::Subtree& tree : passed_) crossings += rank - tree.rank < tree.size ? 1 : 0;
    return crossings == 0;
  }

  // The edge whose turn it is, of those from `first` on. Multiples of the golden ratio spread more
  // evenly over the shares than random numbers would, and are the same in each run.
  const Edge& Choose(Node node, size_t first) {
    const absl::Span<const Edge> edges = callers_.of(node).subspan(first);
    for (int attempt = 0; attempt < 4; ++attempt) {
      turns_[node] += 0x9e3779b9;
      const double start = edges[0].share_before;
      const double point = start + (1 - start) * (turns_[node] * 0x1p-32);
      const Edge& edge = std::partition_point(edges.begin() + 1, edges.end(), [&](const Edge& e) {
        return e.share_before <= point;
      })[-1];
      if (IsSafe(node, edge)) return edge;
    }
    return callers_.way_out(node);
  }

  double CostOf(const Edge& edge, size_t type) const {
    return static_cast<double>(std::max<int64_t>(graph_.call_costs(edge.call)[type], 0));
  }

  // Gives each large caller its exact share, and the rest to the small ones, a grain at a time.
  void Divide(Node node, double size, Costs costs) {
    const absl::Span<const Edge> edges = callers_.of(node);
    absl::InlinedVector<const Edge*, 8> large;
    // What the edges that have yet to take their share amount to, by type and as a mean.
    absl::InlinedVector<double, 4> whole;
    for (size_t type = 0; type < costs.size(); ++type) whole.push_back(callers_.total(node, type));
    double whole_share = 1;
    size_t first_small = 0;
    for (; first_small < edges.size() && size * edges[first_small].share >= whole_share / 2;
         ++first_small) {
      const Edge& edge = edges[first_small];
      if (IsSafe(node, edge)) {
        large.push_back(&edge);
        continue;
      }
      whole_share -= edge.share;
      for (size_t type = 0; type < costs.size(); ++type) whole[type] -= CostOf(edge, type);
    }
    const bool has_small = first_small < edges.size() &&
                           size * (1 - edges[first_small].share_before) >= kLeastSize * whole_share;

    // Without small ones, the largest takes what is left.
    Costs part(costs.size());
    for (size_t at = has_small ? 0 : 1; at < large.size(); ++at) {
      const Edge& edge = *large[at];
      for (size_t type = 0; type < costs.size(); ++type) {
        part[type] = whole[type] >= 1 ? TakeShare(costs[type], CostOf(edge, type), whole[type])
                                      : TakeShare(costs[type], edge.share, whole_share);
        whole[type] -= CostOf(edge, type);
      }
      whole_share -= edge.share;
      Climb(edge, part);
    }
    if (!has_small) return Climb(large.empty() ? callers_.way_out(node) : *large[0], costs);
    for (auto left = static_cast<int>(SizeOf(costs)) + 1; left > 0; --left) {
      for (size_t type = 0; type < costs.size(); ++type)
        part[type] = TakeShare(costs[type], 1, left);
      if (SizeOf(part) > 0) Climb(Choose(node, first_small), part);
    }
  }

  void AddSample(const Costs& costs) {
    frames_ += stack_.size();
    const size_t sample = profile_.samples.Add(stack_, labels_);
    for (size_t type = 0; type < costs.size(); ++type) {
      if (costs[type] != 0) profile_.samples.mutable_value(sample, type) = costs[type];
    }
  }

  const CostGraph& graph_;
  const Callers callers_;
  const LabelSetId labels_;
  Profile& profile_;
  std::vector<double> grains_per_unit_;  // By type.
  std::vector<uint32_t> turns_;          // By node: a fraction of 2^32.
  size_t frames_ = 0;

  // The walk so far, from the leaf.
  std::vector<LocationId> stack_;
  std::vector<Callers::Subtree> passed_;
};

}  // namespace

absl::Status EstimateStacks(const CostGraph& graph, LabelSetId labels, absl::string_view input_name,
                            Diagnostics& diagnostics, Profile& profile) {
  if (!Estimator(graph, labels, profile).Run()) {
    return BadInput(input_name, "its stacks would have more than the limit of ",
                    NamedBuilder::kMaxFrames, " frames");
  }
  const auto is_inside = [](const CostGraph::Call& call) { return call.caller != kOutside; };
  if (std::any_of(graph.calls().begin(), graph.calls().end(), is_inside)) {
    constexpr absl::string_view kFact =
        "stacks are estimated from the costs of calls; own costs and totals are exact";
    profile.AddComment(kFact);
    diagnostics.Note(absl::StrCat(input_name, ": ", kFact));
  }
  return absl::OkStatus();
}

}  // namespace profconv::graph
