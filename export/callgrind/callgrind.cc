#include "export/callgrind/callgrind.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "base/text.h"
#include "profile/builder.h"
#include "profile/sample_types.h"
#include "report/call_graph/call_graph.h"
#include "report/frame_kind.h"

namespace profconv {
namespace {

constexpr size_t kPieceSize = size_t{256} << 10;

// The format has no quoting. A line's end or a blank in front would not be read back.
std::string OneLine(absl::string_view text) {
  const absl::string_view stripped = absl::StripLeadingAsciiWhitespace(text);
  return stripped.empty() ? "???" : Printable(stripped);
}

// "(3) name" at a name's first use, and "(3)" after that.
class Names {
 public:
  explicit Names(const StringTable& strings) : strings_(strings), is_defined_(strings.size()) {}

  std::string Of(StringId id) {
    if (is_defined_[id]) return absl::StrCat("(", id + 1, ")\n");
    is_defined_[id] = true;
    return absl::StrCat("(", id + 1, ") ", OneLine(strings_[id]), "\n");
  }

 private:
  const StringTable& strings_;
  std::vector<bool> is_defined_;
};

// Letters, digits and underscores, with a letter first, and unlike those so far.
std::string EventName(std::string name, absl::flat_hash_set<std::string>& taken) {
  for (char& c : name) c = absl::ascii_isalnum(c) ? c : '_';
  if (name.empty() || !absl::ascii_isalpha(name[0])) name.insert(0, "e");
  if (taken.contains(name)) absl::StrAppend(&name, "_", taken.size());
  while (!taken.insert(name).second) name += '_';
  return name;
}

bool IsPositive(const CallGraph::Values& values) {
  return std::any_of(values.begin(), values.end(), [](int64_t value) { return value > 0; });
}

void AppendCosts(const CallGraph::Values& values, std::string& text) {
  for (const int64_t value : values) absl::StrAppend(&text, " ", std::max<int64_t>(0, value));
  text += '\n';
}

std::string HeaderOf(const CallGraph& graph, absl::string_view title) {
  std::string text =
      absl::StrCat("# callgrind format\nversion: 1\ncreator: profconv\ncmd: ", OneLine(title),
                   "\npositions: line\n");
  absl::flat_hash_set<std::string> taken;
  std::string events;
  for (const CallGraph::Type& type : graph.types) {
    const std::string name = EventName(type.name, taken);
    absl::StrAppend(&text, "event: ", name, " : ", OneLine(type.name), " (", OneLine(type.unit),
                    ")\n");
    absl::StrAppend(&events, " ", name);
  }
  CallGraph::Values totals(graph.types.size());
  for (const CallGraph::Line& line : graph.lines) {
    for (size_t i = 0; i < totals.size(); ++i)
      totals[i] = SaturatingAdd(totals[i], std::max<int64_t>(0, line.flat[i]));
  }
  absl::StrAppend(&text, "events:", events, "\nsummary:");
  AppendCosts(totals, text);
  return text;
}

absl::Status WriteGraph(const CallGraph& graph, absl::string_view title, Sink& sink) {
  std::vector<std::vector<CallGraph::LineId>> lines_of(graph.nodes.size());
  for (size_t i = 0; i < graph.lines.size(); ++i) lines_of[graph.lines[i].node].push_back(i);
  std::vector<std::vector<const CallGraph::Site*>> sites_of(graph.lines.size());
  for (const CallGraph::Site& site : graph.sites) {
    if (IsPositive(site.cum)) sites_of[site.line].push_back(&site);
  }
  Names binaries(graph.strings);
  Names files(graph.strings);
  Names functions(graph.strings);
  std::string text = HeaderOf(graph, title);
  for (size_t id = 0; id < graph.nodes.size(); ++id) {
    const CallGraph::Node& node = graph.nodes[id];
    absl::StrAppend(&text, "\nob=", binaries.Of(node.binary), "fl=", files.Of(node.file),
                    "fn=", functions.Of(node.name));
    StringId file = node.file;
    for (const CallGraph::LineId line_id : lines_of[id]) {
      const CallGraph::Line& line = graph.lines[line_id];
      const int64_t number = std::max<int64_t>(0, line.number);
      if (std::exchange(file, line.file) != line.file)
        absl::StrAppend(&text, "fi=", files.Of(file));
      if (IsPositive(line.flat)) {
        absl::StrAppend(&text, number);
        AppendCosts(line.flat, text);
      }
      for (const CallGraph::Site* site : sites_of[line_id]) {
        const CallGraph::Node& callee = graph.nodes[site->callee];
        // Samples do not count calls, and KCachegrind ignores a call that was made no times.
        absl::StrAppend(&text, "cob=", binaries.Of(callee.binary), "cfi=", files.Of(callee.file),
                        "cfn=", functions.Of(callee.name), "calls=1 ",
                        std::max<int64_t>(0, callee.start_line), "\n", number);
        AppendCosts(site->cum, text);
      }
      if (text.size() >= kPieceSize) RETURN_IF_ERROR(sink.Write(std::exchange(text, {})));
    }
  }
  return sink.Write(text);
}

}  // namespace

absl::Status WriteCallgrind(const Profile& profile, Sink& sink, Diagnostics& diagnostics,
                            const ExportOptions& options) {
  ASSIGN_OR_RETURN(const size_t first, ChooseSampleType(profile, options.sample_type));
  // By number, unless some type is called so.
  const auto name_of = [&](size_t type) {
    const std::string name(profile.strings[profile.sample_types[type].type]);
    return !name.empty() && profile.FindSampleType(name) == type ? name : absl::StrCat(type);
  };
  CallGraphOptions wanted = {{name_of(first)}, /*with_lines=*/true};
  for (size_t type = 0; type < profile.sample_types.size() && options.sample_type.empty(); ++type) {
    if (type != first) wanted.sample_types.push_back(name_of(type));
  }
  ASSIGN_OR_RETURN(const CallGraph graph, ComputeCallGraph(profile, diagnostics, wanted));
  const auto negative =
      std::count_if(graph.lines.begin(), graph.lines.end(), [](const CallGraph::Line& line) {
        return *std::min_element(line.flat.begin(), line.flat.end()) < 0;
      });
  if (negative != 0)
    diagnostics.Note(
        absl::StrCat("the callgrind format cannot hold negative costs: wrote 0 for those of ",
                     Count(negative, "line"), "; a flame graph shows a difference"));
  return WriteGraph(graph, Heading(profile, options.title), sink);
}

}  // namespace profconv
