// After a header, lines KEY=NAME say where the costs that follow belong:
//
//   ob=(1) /bin/shop    the object, the file and the function; fi= and fe= give inlined code's file
//   fl=(1) shop.c
//   fn=(1) main
//   16 20               positions, and then the own cost of each event
//   cfn=(2) work        the callee; with cob= and cfi= if its object or file is another
//   calls=3 50          how often and where to; the next line has the site, and all that they cost
//   +1 400
//
// Valgrind's manual has the grammar, as "Callgrind Format Specification".

#include "converters/callgrind/callgrind.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "base/text.h"
#include "converters/callgrind/call_tree.h"
#include "converters/callgrind/columns.h"
#include "converters/callgrind/functions.h"
#include "converters/callgrind/header.h"
#include "converters/graph/cost_graph.h"
#include "converters/graph/estimate.h"
#include "converters/named_code/lines.h"
#include "converters/named_code/named_code.h"
#include "profile/builder.h"
#include "profile/named_builder.h"
#include "profile/units.h"

namespace profconv {
namespace callgrind {
namespace {

using graph::CostGraph;

void AddTo(absl::Span<int64_t> sums, absl::Span<const int64_t> costs) {
  for (size_t at = 0; at < sums.size(); ++at) sums[at] = SaturatingAdd(sums[at], costs[at]);
}

// Reads what follows the first line events:.
class Body {
 public:
  Body(Input& input, Lines& lines, Header& header, Diagnostics& diagnostics)
      : input_(input),
        lines_(lines),
        header_(header),
        diagnostics_(diagnostics),
        graph_(header.events().size()),
        functions_(header.producer(), builder_, graph_),
        costs_(graph_.types()),
        part_sums_(graph_.types()) {
    for (size_t event = 0; event < graph_.types(); ++event) {
      const Header::SampleType type = header.TypeOf(event);
      builder_.AddSampleType(type.name, type.unit);
      scales_.push_back(type.scale);
    }
    if (header.producer() == Producer::kXdebug) tree_.emplace();
  }

  absl::StatusOr<Profile> Read() && {
    for (absl::string_view line; lines_.Next(line);) {
      if (!lines_.has_line_end()) {
        AddLastLine(line);
      } else if (!Columns::Starts(line)) {
        RETURN_IF_ERROR(AddOtherLine(line));
      } else if (!AddCostLine(line)) {
        return lines_.Error("expected positions, and at most one cost for each event");
      }
    }
    RETURN_IF_ERROR(lines_.Finish(diagnostics_));
    if (lines_.status().ok() && (is_cut_ || (header_.promises_totals() && !has_totals_))) {
      diagnostics_.Warning(
          lines_.Error("is cut short; the costs that followed are missing").message());
    }
    return MakeProfile();
  }

 private:
  // A line without its end may be whole, or cut in a number. A file that ends in totals tells
  // which.
  void AddLastLine(absl::string_view line) {
    if (!Columns::Starts(line)) {
      is_cut_ = line[0] != '#' && !SplitHeaderLine(line);
      if (!is_cut_) AddOtherLine(line).IgnoreError();
    } else if (header_.promises_totals() || header_.producer() == Producer::kValgrind) {
      is_cut_ = true;
    } else {
      is_cut_ = !AddCostLine(line);
    }
  }

  bool ReadCosts(Columns& columns) {
    std::fill(costs_.begin(), costs_.end(), 0);
    for (const size_t event : header_.columns()) {
      if (columns.empty()) break;
      costs_[event] = SaturatingMultiply(columns.Cost(), scales_[event]);
    }
    return columns.ok() && columns.empty();
  }

  bool AddCostLine(absl::string_view text) {
    Columns columns(text);
    for (size_t at = 0; at < header_.positions(); ++at) {
      positions_[at] = columns.Position(positions_[at]);
    }
    const bool has_costs = !columns.empty();
    if (!ReadCosts(columns)) return false;
    if (!has_costs && !is_call_) return true;  // Where a jump starts.
    has_totals_ = false;

    const uint64_t line =
        header_.line_position() < header_.positions() ? positions_[header_.line_position()] : 0;
    if (location_ == graph::kNoLocation || line != line_) {
      if (node_ == graph::kOutside) StartFunction(0);
      line_ = line;
      location_ = functions_.LocationOf(node_, file_, line <= INT32_MAX ? line : 0);
      own_costs_ = {};
    }
    if (is_call_) {
      const graph::Node callee = functions_.NodeOf(callee_object_.value_or(object_),
                                                   callee_file_.value_or(file_), callee_);
      AddTo(graph_.CostsOf(CostGraph::Call{node_, location_, callee}), costs_);
      if (tree_) tree_->AddCall(location_, callee_);
      is_call_ = false;
      callee_object_ = callee_file_ = std::nullopt;
    } else {
      if (own_costs_.empty()) own_costs_ = graph_.CostsOf(CostGraph::Own{node_, location_});
      AddTo(own_costs_, costs_);
      AddTo(absl::MakeSpan(part_sums_), costs_);
      if (tree_) tree_->AddOwn(location_, costs_);
    }
    return true;
  }

  void StartFunction(StringId symbol) {
    // Python's converters write fi= in place of fl=.
    file_ = function_file_.value_or(file_);
    node_ = functions_.NodeOf(object_, file_, symbol);
    location_ = graph::kNoLocation;
    if (tree_) tree_->Open(symbol);
  }

  absl::Status AddOtherLine(absl::string_view line) {
    // Xdebug puts a row of equals signs between runs.
    if (line[0] == '#' || line[0] == '=') return absl::OkStatus();
    size_t end = 0;
    while (end < line.size() && absl::ascii_islower(line[end])) ++end;
    if (end < line.size() && line[end] == '=') {
      return AddAssignment(line.substr(0, end), line.substr(end + 1));
    }
    const auto field = SplitHeaderLine(line);
    if (!field) return lines_.Error("expected costs, KEY=VALUE or KEY: VALUE");
    if (field->first == "totals") CheckTotals(field->second);
    if (field->first == "events") {
      positions_ = {};
      std::fill(part_sums_.begin(), part_sums_.end(), 0);
    }
    const absl::Status added = header_.Add(field->first, field->second);
    return added.ok() ? added : lines_.Error(added.message());
  }

  absl::Status AddAssignment(absl::string_view key, absl::string_view value) {
    if (key == "calls") is_call_ = true;
    if (key == "calls" || key == "jump" || key == "jcnd" || key == "rec") return absl::OkStatus();

    // The callee's keys and a jump's are those of the function, after a letter.
    const char role = key.size() == 3 ? key[0] : ' ';
    const absl::string_view kind = key.substr(key.size() == 3 ? 1 : 0);
    const bool is_file = kind == "fl" || kind == "fi" || kind == "fe";
    if ((!is_file && kind != "fn" && kind != "ob") || (role != ' ' && role != 'c' && role != 'j')) {
      return lines_.Error(absl::StrCat("unknown key ", key, "="));
    }
    Names& names = is_file        ? functions_.files()
                   : kind == "fn" ? functions_.symbols()
                                  : functions_.objects();
    const std::optional<StringId> name = names.Read(value);
    if (!name) return lines_.Error(absl::StrCat("no earlier line defines ", Printable(value)));
    if (role == 'j') return absl::OkStatus();

    if (is_file && role == 'c') {
      callee_file_ = name;
    } else if (is_file) {
      file_ = *name;
      if (kind == "fl") function_file_ = name;
      location_ = graph::kNoLocation;
    } else if (kind == "ob") {
      if (role == 'c') callee_object_ = name;
      if (role != 'c') object_ = *name;
    } else if (role == 'c') {
      callee_ = *name;
    } else {
      StartFunction(*name);
    }
    return absl::OkStatus();
  }

  void CheckTotals(absl::string_view text) {
    has_totals_ = true;
    Columns columns(text);
    if (!ReadCosts(columns) || costs_ == part_sums_ || std::exchange(has_warned_, true)) return;
    const size_t event =
        std::mismatch(costs_.begin(), costs_.end(), part_sums_.begin()).first - costs_.begin();
    diagnostics_.Warning(
        lines_
            .Error(absl::StrCat("the costs of ", Printable(header_.events()[event]), " add up to ",
                                part_sums_[event], ", not to this total of ", costs_[event]))
            .message());
  }

  absl::StatusOr<Profile> MakeProfile() {
    const LabelSetId labels = builder_.AddLabels(Thread{header_.pid()});
    const bool has_stacks = tree_ && tree_->Finish(labels, builder_);
    ASSIGN_OR_RETURN(Profile profile, FinishProfile(builder_, input_.name()));
    if (!has_stacks) {
      functions_.MatchCalleesByName();
      graph_.AddUnexplainedCalls();
      RETURN_IF_ERROR(graph::EstimateStacks(graph_, labels, input_.name(), diagnostics_, profile));
    }
    return profile;
  }

  Input& input_;
  Lines& lines_;
  Header& header_;
  Diagnostics& diagnostics_;
  NamedBuilder builder_;
  CostGraph graph_;
  Functions functions_;
  std::optional<CallTree> tree_;
  std::vector<int64_t> scales_;  // By event, as are the next two.
  std::vector<int64_t> costs_;   // Of the latest line.
  std::vector<int64_t> part_sums_;

  // Where the next costs belong.
  StringId object_ = 0;
  StringId file_ = 0;
  std::optional<StringId> function_file_;
  graph::Node node_ = graph::kOutside;
  std::array<uint64_t, Header::kMaxPositions> positions_ = {};
  bool is_call_ = false;
  std::optional<StringId> callee_object_;
  std::optional<StringId> callee_file_;
  StringId callee_ = 0;

  // Many instructions in a row have one line.
  uint64_t line_ = 0;
  LocationId location_ = graph::kNoLocation;
  absl::Span<int64_t> own_costs_;

  bool has_totals_ = false;  // After the latest costs.
  bool has_warned_ = false;
  bool is_cut_ = false;
};

}  // namespace
}  // namespace callgrind

Confidence ProbeCallgrind(const Preview& input) {
  // A title, and the command's arguments if they hold line ends.
  constexpr int kMaxOtherLines = 8;
  int other_lines = 0;
  bool has_events = false;
  bool has_known_key = false;
  for (absl::string_view line : absl::StrSplit(input.head, '\n', absl::SkipWhitespace())) {
    line = absl::StripAsciiWhitespace(line);
    if (line == "# callgrind format") return Confidence::kCertain;
    if (const auto field = callgrind::SplitHeaderLine(line)) {
      has_events |= field->first == "events";
      has_known_key |= field->first == "cmd" || field->first == "positions" ||
                       field->first == "creator" || field->first == "summary";
    } else if (line[0] != '#') {
      has_known_key |= has_events && line.size() > 2 && line[2] == '=';
      if (has_events || ++other_lines > kMaxOtherLines) break;
    }
  }
  if (!has_events) return Confidence::kNo;
  return has_known_key ? Confidence::kCertain : Confidence::kPossible;
}

absl::StatusOr<Profile> ConvertCallgrind(Input& input, Diagnostics& diagnostics,
                                         const ReadOptions& options) {
  Lines lines(input);
  callgrind::Header header;
  for (absl::string_view line; header.events().empty() && lines.Next(line);) {
    const auto field = callgrind::SplitHeaderLine(line);
    const absl::Status added = field ? header.Add(field->first, field->second) : absl::OkStatus();
    if (!added.ok()) return lines.Error(added.message());
  }
  RETURN_IF_ERROR(lines.status());
  if (header.events().empty()) {
    return NotThisFormat(input, "a callgrind profile", "it has no line events:");
  }
  ASSIGN_OR_RETURN(Profile profile, callgrind::Body(input, lines, header, diagnostics).Read());
  NameProgram(profile, header.command(), options.keep_arguments);
  return profile;
}

}  // namespace profconv
