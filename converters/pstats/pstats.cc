// The file is one dictionary:
//
//   (file, line, name): (primitive calls, calls, own seconds, cumulative seconds, callers)
//
// `callers` has the same keys. Its values are, from cProfile, (calls, primitive calls, own seconds,
// cumulative seconds) as far as that caller caused them, and from profile only the calls.

#include "converters/pstats/pstats.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "base/io/byte_reader.h"
#include "base/status.h"
#include "converters/graph/cost_graph.h"
#include "converters/graph/estimate.h"
#include "converters/named_code/named_code.h"
#include "converters/pstats/marshal.h"
#include "profile/builder.h"
#include "profile/named_builder.h"

namespace profconv {
namespace pstats {
namespace {

using graph::CostGraph;

constexpr size_t kMaxSize = size_t{256} << 20;
constexpr size_t kMaxNameSize = size_t{64} << 10;

struct Costs {
  int64_t calls = 0;
  int64_t own = 0;  // These two in nanoseconds.
  int64_t cumulative = 0;
};

struct Callable {
  graph::Node node = graph::kOutside;
  LocationId location = graph::kNoLocation;
};

// The module `profile` takes its own overhead off, which can leave less than nothing.
int64_t Nanos(double seconds) {
  return std::isnan(seconds) ? 0 : std::llround(std::clamp(seconds * 1e9, -4e18, 4e18));
}

int64_t PartOf(int64_t cost, int64_t calls, int64_t of_calls) {
  if (calls >= of_calls) return cost;
  return std::llround(static_cast<double>(cost) * static_cast<double>(calls) /
                      static_cast<double>(of_calls));
}

void Add(absl::Span<int64_t> row, int64_t time, int64_t calls) {
  row[0] = SaturatingAdd(row[0], time);
  row[1] = SaturatingAdd(row[1], calls);
}

class Reader {
 public:
  explicit Reader(absl::string_view bytes) : marshal_(bytes), callers_left_(bytes.size()) {
    builder_.AddSampleType("time", "nanoseconds");
    builder_.AddSampleType("calls", "count");
  }

  absl::StatusOr<Profile> Read(absl::string_view name, Diagnostics& diagnostics) && {
    // Files that were joined add up.
    while (!marshal_.at_end()) {
      Value table;
      if (const absl::Status read = marshal_.Read(table); !read.ok()) {
        return BadInput(name, read.message());
      }
      if (table.kind != Value::kDictionary) return BadInput(name, "has more than its statistics");
      const absl::Span<const Value> items = marshal_.ItemsOf(table);
      for (size_t at = 0; at < items.size(); at += 2) {
        if (AddEntry(items[at], items[at + 1])) continue;
        return BadInput(name, "its entry ", at / 2 + 1, " is not the statistics of a function");
      }
    }
    ASSIGN_OR_RETURN(Profile profile, FinishProfile(builder_, name));
    RETURN_IF_ERROR(graph::EstimateStacks(graph_, kNoLabels, name, diagnostics, profile));
    return profile;
  }

 private:
  std::optional<Callable> CallableOf(const Value& key) {
    const absl::Span<const Value> parts = marshal_.ItemsOf(key);
    if (parts.size() != 3 || parts[0].kind != Value::kText || parts[1].kind != Value::kInteger ||
        parts[2].kind != Value::kText) {
      return std::nullopt;
    }
    const auto [entry, is_new] =
        callables_.try_emplace({parts[0].integer, parts[1].integer, parts[2].integer});
    if (is_new) {
      const absl::string_view file = marshal_.TextOf(parts[0]).substr(0, kMaxNameSize);
      // It is the line of the definition. What is built in has the file "~".
      const int64_t line = std::max<int64_t>(parts[1].integer, 0);
      entry->second = {graph_.AddNode(),
                       builder_.AddFrame({marshal_.TextOf(parts[2]).substr(0, kMaxNameSize), "",
                                          file == "~" ? "" : file, line, 0, line})};
    }
    return entry->second;
  }

  static std::optional<Costs> CostsOf(absl::Span<const Value> row, size_t calls_at) {
    if (row.size() < 4 || row[calls_at].kind != Value::kInteger || row[calls_at].integer < 0 ||
        !row[2].is_number() || !row[3].is_number()) {
      return std::nullopt;
    }
    return Costs{row[calls_at].integer, Nanos(row[2].real), Nanos(row[3].real)};
  }

  std::optional<Costs> CostsOfCaller(const Value& value, const Costs& all) const {
    if (value.kind != Value::kInteger) return CostsOf(marshal_.ItemsOf(value), 0);
    const int64_t calls = std::max<int64_t>(value.integer, 0);
    return Costs{calls, PartOf(all.own, calls, all.calls),
                 PartOf(all.cumulative, calls, all.calls)};
  }

  bool AddEntry(const Value& key, const Value& value) {
    // Python's sampling profiler marks its files with this key, and counts samples for calls.
    if (const absl::Span<const Value> mark = marshal_.ItemsOf(key);
        mark.size() == 1 && mark[0].kind == Value::kText &&
        marshal_.TextOf(mark[0]) == "__sampled__") {
      builder_.profile().sample_types[1].type = builder_.profile().strings.Intern("samples");
      return true;
    }
    const std::optional<Callable> callee = CallableOf(key);
    const absl::Span<const Value> row = marshal_.ItemsOf(value);
    const std::optional<Costs> all = CostsOf(row, 1);
    if (!callee || !all || row.size() != 5 || row[4].kind != Value::kDictionary) return false;
    // By reference, a small file could give every function the same long list.
    const absl::Span<const Value> callers = marshal_.ItemsOf(row[4]);
    if (callers.size() > callers_left_) return false;
    callers_left_ -= callers.size();

    // The file says how much of the function's own cost each direct caller caused.
    Costs left = *all;
    Callable last;
    for (size_t at = 0; at < callers.size(); at += 2) {
      const std::optional<Callable> caller = CallableOf(callers[at]);
      const std::optional<Costs> costs = CostsOfCaller(callers[at + 1], *all);
      if (!caller || !costs) return false;
      last = *caller;
      const int64_t calls = std::min(costs->calls, left.calls);
      const int64_t own = std::max<int64_t>(std::min(costs->own, left.own), 0);
      Add(graph_.CostsOf(CostGraph::Own{last.node, last.location, callee->location}), own, calls);
      left.calls -= calls;
      left.own -= own;
      if (last.node == callee->node) continue;
      // Nothing says how many calls a call led to, so those are divided as the time is.
      Add(graph_.CostsOf(CostGraph::Call{last.node, last.location, callee->node}),
          costs->cumulative, costs->cumulative);
      left.cumulative = SaturatingAdd(left.cumulative, -costs->cumulative);
    }

    // Calls that no caller explains came from outside. Time that is left without them is rounding.
    if (left.calls > 0) {
      last = Callable();
      const int64_t time = std::max<int64_t>(
          left.cumulative > 0 ? left.cumulative : PartOf(all->cumulative, left.calls, all->calls),
          1);
      Add(graph_.CostsOf(CostGraph::Call{graph::kOutside, graph::kNoLocation, callee->node}), time,
          time);
    }
    Add(graph_.CostsOf(CostGraph::Own{last.node, last.location, callee->location}), left.own,
        left.calls);
    return true;
  }

  Marshal marshal_;
  size_t callers_left_;
  NamedBuilder builder_;
  CostGraph graph_{2};
  absl::flat_hash_map<std::tuple<int64_t, int64_t, int64_t>, Callable> callables_;
};

}  // namespace
}  // namespace pstats

// There is no header: this is a dictionary whose first key is three items, of which the first is
// text.
Confidence ProbePstats(const Preview& input) {
  ByteReader reader(input.head);
  const auto type = [&] { return static_cast<char>(reader.U8() & ~pstats::kReferableFlag); };
  if (type() != '{') return Confidence::kNo;
  if (input.is_whole && reader.rest() == "0") return Confidence::kLikely;
  const char tuple = type();
  const bool has_key = (tuple == ')' && reader.U8() == 3) || (tuple == '(' && reader.U32() == 3);
  return has_key && absl::StrContains("sutaAzZ", type()) ? Confidence::kCertain : Confidence::kNo;
}

absl::StatusOr<Profile> ConvertPstats(Input& input, Diagnostics& diagnostics,
                                      const ReadOptions& /*options*/) {
  ASSIGN_OR_RETURN(const Preview preview, PreviewOf(input, 8));
  if (ProbePstats(preview) == Confidence::kNo) {
    return NotThisFormat(input, "the statistics of Python's cProfile");
  }
  ASSIGN_OR_RETURN(const absl::string_view bytes, input.ReadWhole());
  if (bytes.size() > pstats::kMaxSize) {
    return BadInput(input.name(), "is larger than the limit of ", pstats::kMaxSize >> 20, " MiB");
  }
  return pstats::Reader(bytes).Read(input.name(), diagnostics);
}

}  // namespace profconv
