#include "report/source/listing.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "base/text.h"
#include "profile/builder.h"
#include "profile/sample_types.h"
#include "report/source/instructions.h"

namespace profconv {
namespace {

constexpr int64_t kContext = 3;
constexpr int64_t kLongestGap = 12;  // Between lines that cost, in one part.

using Lines = std::map<int64_t, const CallGraph::Line*>;

// `source` may be null. `start` is the function's first line in this file, or 0.
void AddFile(absl::string_view path, const Lines& lines, const SourceFile* source, int64_t start,
             std::vector<Listing::Part>& parts) {
  const auto count = static_cast<int64_t>(source != nullptr ? source->lines.size() : 0);
  std::set<int64_t> shown;
  int64_t previous = start;
  for (const auto& [number, line] : lines) {
    shown.insert(number);
    if (number <= 0 || number > count) continue;
    const bool is_near = previous > 0 && previous <= number && number - previous <= kLongestGap;
    const int64_t from = is_near ? previous : std::max<int64_t>(number - kContext, 1);
    for (int64_t at = from; at <= std::min(number + kContext, count); ++at) shown.insert(at);
    previous = number;
  }
  std::optional<int64_t> last;
  for (const int64_t number : shown) {
    if (!last || (source != nullptr && (number - 1 != *last || *last == 0))) parts.emplace_back();
    last = number;
    Listing::Row& row = parts.back().rows.emplace_back(Listing::Row{std::string(path), number});
    if (number > 0 && number <= count) row.text = source->lines[number - 1];
    if (const auto line = lines.find(number); line != lines.end()) {
      row.flat = line->second->flat[0];
      row.cum = line->second->cum[0];
      parts.back().cum = SaturatingAdd(parts.back().cum, row.cum);
    }
  }
}

// Says each thing once.
class Notes {
 public:
  explicit Notes(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  void Add(const absl::Status& problem) {
    constexpr size_t kMost = 8;
    if (problem.ok() || said_.size() >= kMost || !said_.emplace(problem.message()).second) return;
    const std::string reason = ReasonOf(problem);
    diagnostics_.NoteFor({reason}, Printable(problem.message()));
  }

 private:
  Diagnostics& diagnostics_;
  std::set<std::string> said_;
};

}  // namespace

absl::StatusOr<Listing> ListFunctions(const Profile& profile, absl::string_view expression,
                                      BinaryStore& binaries, Diagnostics& diagnostics,
                                      const ListingOptions& options) {
  ASSIGN_OR_RETURN(const size_t type, ChooseSampleType(profile, options.sample_type));
  ASSIGN_OR_RETURN(
      const CallGraph graph,
      ComputeCallGraph(profile, diagnostics, {{options.sample_type}, /*with_lines=*/true}));
  ASSIGN_OR_RETURN(std::vector<CallGraph::NodeId> nodes, FindFunctions(graph, expression));
  Listing listing = {graph.types[0], graph.is_difference};
  if (options.limit != 0 && nodes.size() > options.limit) {
    listing.functions_left_out = nodes.size() - options.limit;
    nodes.resize(options.limit);
  }
  std::map<CallGraph::NodeId, std::map<StringId, Lines>> lines;
  for (const CallGraph::NodeId node : nodes) lines[node];
  for (const CallGraph::Line& line : graph.lines) {
    if (const auto of_node = lines.find(line.node); of_node != lines.end())
      of_node->second[line.file][line.number] = &line;
  }
  SourceFiles sources(profile, &binaries, options.source);
  Notes notes(diagnostics);
  for (const CallGraph::NodeId id : nodes) {
    const CallGraph::Node& node = graph.nodes[id];
    Listing::Function& function = listing.functions.emplace_back(
        Listing::Function{std::string(graph.strings[node.name]), node.flat[0], node.cum[0]});
    for (const auto& [file, of_file] : lines[id]) {
      absl::StatusOr<const SourceFile*> source = nullptr;
      if (file != 0 && of_file.rbegin()->first > 0) {
        source = sources.Find(graph.strings[file], of_file.rbegin()->second->mapping);
      } else if (lines[id].size() == 1 && !options.with_instructions) {
        source =
            Because(kNoLineNumbers, BadInput(function.name, "the profile has no lines for it"));
      }
      notes.Add(source.status());
      AddFile(graph.strings[file], of_file, source.value_or(nullptr),
              file == node.file ? node.start_line : 0, function.source);
    }
  }
  if (!options.with_instructions) return listing;
  AddInstructions(
      profile, type, binaries, [&](const absl::Status& problem) { notes.Add(problem); },
      listing.functions);
  return listing;
}

}  // namespace profconv
