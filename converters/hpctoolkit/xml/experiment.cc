// experiment.xml has tables of metrics, modules, files and procedures, and then the tree:
//
//   <PF>  a procedure's frame     <L>  a loop          <S>  a statement
//   <Pr>  inlined code            <C>  a call site     <M>  a value of the enclosing element

#include "converters/hpctoolkit/xml/experiment.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "base/text.h"
#include "converters/hpctoolkit/xml/xml_stream.h"

namespace profconv::hpctoolkit {
namespace {

using Scope = ColumnName::Scope;

// Takes ".[RANK,THREAD]" or ".[RANK]" off the end of a name. Without MPI each process is rank 0,
// and hpcprof tells the second from the first by a further ".1".
void ConsumeThread(absl::string_view& name, ColumnName& column) {
  const size_t start = name.rfind(".[");
  const size_t end = name.find(']', start);
  if (end == absl::string_view::npos) return;
  const absl::string_view numbers = name.substr(start + 2, end - start - 2);
  const size_t comma = numbers.find(',');
  absl::string_view rest = name.substr(end + 1);
  uint32_t rank = 0;
  uint32_t thread = 0;
  uint32_t repeat = 0;
  if (!absl::SimpleAtoi(numbers.substr(0, comma), &rank) ||
      (comma != absl::string_view::npos && !absl::SimpleAtoi(numbers.substr(comma + 1), &thread)) ||
      (!rest.empty() && !(absl::ConsumePrefix(&rest, ".") && absl::SimpleAtoi(rest, &repeat)))) {
    return;
  }
  name = name.substr(0, start);
  Identity& identity = column.thread.emplace();
  identity[HpctoolkitLabel::kRank] = rank;
  identity[HpctoolkitLabel::kThread] = thread;
  column.repeat = repeat;
}

bool IsStatistic(absl::string_view name) {
  constexpr absl::string_view kEndings[] = {":Mean", ":StdDev", ":CfVar",  ":%CfVar",
                                            ":Min",  ":Max",    ":accum2", ":num-src"};
  return std::any_of(std::begin(kEndings), std::end(kEndings),
                     [&](absl::string_view ending) { return absl::EndsWith(name, ending); });
}

ColumnName ReadColumnName(const XmlElement& element) {
  ColumnName column;
  absl::string_view name = element["n"];
  if (absl::ConsumeSuffix(&name, " (I)") || element["t"] == "inclusive") {
    column.scope = Scope::kInclusive;
  } else if (absl::ConsumeSuffix(&name, " (E)") || element["t"] == "exclusive") {
    column.scope = Scope::kExclusive;
  }
  ConsumeThread(name, column);
  column.is_cost = absl::ConsumeSuffix(&name, ":Sum") ||
                   (!IsStatistic(name) && !absl::StartsWith(element["v"], "derived"));
  column.metric = std::string(name);
  return column;
}

// 0 if it is missing. Of a range of lines, "12-15", the first.
uint32_t ReadNumber(absl::string_view text) {
  uint32_t number = 0;
  return absl::SimpleAtoi(text.substr(0, text.find('-')), &number) ? number : 0;
}

// Older files have a set of ranges in its place, which gives 0.
ElfAddress ReadAddress(absl::string_view text) {
  uint64_t address = 0;
  return ElfAddress(absl::SimpleHexAtoi(text, &address) ? address : 0);
}

absl::Status CheckRoot(const XmlElement& root) {
  if (root.name() != "HPCToolkitExperiment") {
    return absl::InvalidArgumentError("this is not the experiment.xml of an HPCToolkit database");
  }
  const absl::string_view version = root["version"];
  if (absl::StartsWith(version, "2.")) return absl::OkStatus();
  const absl::string_view what = version == "4.0"
                                     ? "the form that only development builds of HPCToolkit wrote"
                                     : "and of the XML databases only 2.x are read";
  return absl::InvalidArgumentError(
      absl::StrCat("this is XML version ", Printable(version.substr(0, 16)), ", ", what,
                   "; run hpcprof 2022.10 or later on the measurements"));
}

class Parser : public XmlHandler {
 public:
  absl::Status Start(const XmlElement& element) override {
    if (open_.size() > kMaxDepth) {
      return absl::InvalidArgumentError(
          absl::StrCat("elements nest more than ", kMaxDepth, " deep; is it the right file?"));
    }
    if (open_.empty()) RETURN_IF_ERROR(CheckRoot(element));
    open_.push_back(open_.empty() ? Open{} : open_.back());
    Open& open = open_.back();
    if (open.part == Part::kTree) {
      if (element.name() == "M") return AddValue(element, open);
      AddContext(element, open);
    } else if (open.part == Part::kHeader) {
      ReadHeader(element, open);
    }
    return absl::OkStatus();
  }

  void End() override { open_.pop_back(); }

  int sections() const { return sections_; }
  uint64_t unknown_ids() const { return unknown_ids_; }

  Experiment Finish() && {
    for (size_t i = 0; i < experiment_.columns.size(); ++i) {
      XmlColumn& column = experiment_.columns[i];
      const Reading& reading = readings_[i];
      // A raw column leaves the summing to the viewer, even if it is called inclusive.
      if (column.name.scope == Scope::kInclusive && !reading.is_summed) {
        column.name.scope = Scope::kAsMeasured;
      }
      if (reading.is_in_events) continue;
      for (Value& value : column.values) value.number *= reading.period;
    }
    return std::move(experiment_);
  }

 private:
  enum class Part { kHeader, kTree, kIgnored };

  // An element that has not ended. It starts as a copy of its parent.
  struct Open {
    Part part = Part::kHeader;
    ContextId context = kRoot;
    StringId file = 0;
    StringId module = 0;
    bool is_statement = false;
    bool is_call_site = false;
    bool is_metric = false;
    bool is_wrapper = false;  // A <Pr> without a name.
    StringId procedure = 0;
  };

  // What it takes to understand a column's numbers.
  struct Reading {
    uint32_t period = 1;
    bool is_in_events = false;  // Otherwise in samples, as the oldest databases count.
    bool is_summed = false;     // Some value is on more than a statement or a call site.
  };

  // A row of the table of modules, files or procedures.
  struct Entry {
    StringId name = 0;
    ElfAddress address;
  };
  using Entries = absl::flat_hash_map<std::string, Entry>;

  Tree& tree() { return experiment_.tree; }

  void ReadHeader(const XmlElement& element, Open& open) {
    const absl::string_view name = element.name();
    if (name == "Procedure") {
      AddEntry(element, procedures_);
    } else if (name == "File") {
      AddEntry(element, files_);
    } else if (name == "LoadModule") {
      AddEntry(element, modules_);
    } else if (name == "Metric") {
      columns_[element["i"]] = experiment_.columns.size();
      experiment_.columns.push_back({ReadColumnName(element)});
      readings_.emplace_back();
      open.is_metric = true;
    } else if (open.is_metric) {
      ReadMetricDetail(element);
    } else if (name == "MetricDB") {
      const absl::string_view glob = element["db-glob"];
      experiment_.file_columns.push_back({ReadColumnName(element),
                                          std::string(glob.empty() ? "*.metric-db" : glob),
                                          ReadNumber(element["db-id"])});
    } else if (name == "Header") {
      tree().title = tree().strings.Intern(element["n"]);
    } else if (name == "SecFlatProfile" || (name == "SecCallPathProfile" && ++sections_ > 1)) {
      open.part = Part::kIgnored;
    } else if (name == "SecCallPathProfileData") {
      open.part = Part::kTree;
    }
  }

  void ReadMetricDetail(const XmlElement& element) {
    if (element.name() == "MetricFormula" && element["t"] == "view") {
      experiment_.columns.back().name.is_cost = false;
    } else if (element.name() == "NV" && element["n"] == "period") {
      readings_.back().period = std::max<uint32_t>(ReadNumber(element["v"]), 1);
    } else if (element.name() == "NV" && element["n"] == "units") {
      readings_.back().is_in_events = element["v"] == "events";
    }
  }

  void AddEntry(const XmlElement& element, Entries& entries) {
    entries[element["i"]] = {tree().strings.Intern(element["n"]), ReadAddress(element["v"])};
  }

  // An attribute is an id in its table, or the text itself. If it is missing, gives `inherited`.
  Entry Find(absl::string_view key, const Entries& entries, StringId inherited) {
    if (key.empty()) return Entry{inherited};
    if (const auto found = entries.find(key); found != entries.end()) return found->second;
    if (!std::all_of(key.begin(), key.end(), absl::ascii_isdigit)) {
      return Entry{tree().strings.Intern(key)};
    }
    ++unknown_ids_;
    return {};
  }

  void AddContext(const XmlElement& element, Open& open) {
    const absl::string_view tag = element.name();
    Context context = {open.context};
    Entry procedure;
    const bool is_procedure = tag == "PF" || tag == "Pr" || tag == "A";
    if (is_procedure) {
      procedure = Find(element["n"], procedures_, 0);
      const bool alien = element["a"] == "1" || tag == "A";
      const bool physical = !alien && (tag == "PF" || open.is_call_site);
      context.relation = physical ? Relation::kCall : RelationOfAlien(procedure.name, open);
    }
    if (context.relation != Relation::kNested) open.file = 0;
    if (context.relation == Relation::kCall) open.module = 0;
    const Entry file = Find(element["f"], files_, open.file);
    const Entry module = Find(element["lm"], modules_, open.module);
    const Place place = {file.name, ReadNumber(element["l"]), module.name,
                         tag == "L" ? ReadAddress(element["v"]) : procedure.address};
    if (context.relation == Relation::kNested) {
      context.construct = tag == "L" ? Construct::kLoop : Construct::kLine;
      context.place = place;
    } else {
      context.procedure = tree().procedures.size();
      tree().procedures.push_back({procedure.name, place});
    }
    open.context = tree().contexts.size();
    open.file = file.name;
    open.module = module.name;
    open.is_statement = tag == "S";
    open.is_call_site = tag == "C";
    if (is_procedure) open.is_wrapper = tag != "PF" && procedure.name == 0;
    if (context.relation != Relation::kNested) open.procedure = procedure.name;
    tree().contexts.push_back(context);
    experiment_.ids.push_back(ReadNumber(element["i"]));
  }

  // Three kinds of <Pr> are no procedures. One without a name gives the line of the inlined call
  // inside it. "<inline>" is the host's own code from another file, and older databases give such
  // code the host's name.
  Relation RelationOfAlien(StringId name, const Open& host) {
    const bool nested = name == 0 || tree().strings[name] == "<inline>" ||
                        (name == host.procedure && !host.is_wrapper);
    return nested ? Relation::kNested : Relation::kInlinedCall;
  }

  absl::Status AddValue(const XmlElement& element, const Open& open) {
    const auto index = columns_.find(element["n"]);
    if (index == columns_.end()) {
      return absl::InvalidArgumentError("a value belongs to no metric; rerun hpcprof");
    }
    XmlColumn& column = experiment_.columns[index->second];
    const Scope scope = column.name.scope;
    const bool own = open.is_statement || (scope == Scope::kAsMeasured && open.is_call_site);
    if (!column.name.is_cost || (scope != Scope::kInclusive && !own)) return absl::OkStatus();
    double number = 0;
    if (!absl::SimpleAtod(element["v"], &number) || !std::isfinite(number)) {
      return absl::InvalidArgumentError("a value is not a number; rerun hpcprof");
    }
    column.values.push_back({open.context, number});
    readings_[index->second].is_summed |= !open.is_statement && !open.is_call_site;
    return absl::OkStatus();
  }

  Experiment experiment_;
  std::vector<Open> open_;
  std::vector<Reading> readings_;  // By column.
  int sections_ = 0;
  uint64_t unknown_ids_ = 0;
  Entries modules_;
  Entries files_;
  Entries procedures_;
  absl::flat_hash_map<std::string, size_t> columns_;
};

}  // namespace

absl::StatusOr<Experiment> ParseExperiment(Input& input, Diagnostics& diagnostics) {
  Parser parser;
  RETURN_IF_ERROR(ParseXml(input, parser));
  if (parser.sections() == 0) {
    return BadInput(input.name(), "has no call path profile; measure with hpcrun, and run hpcprof ",
                    "rather than hpcprof-flat");
  }
  if (parser.sections() > 1) {
    diagnostics.Warning(absl::StrCat(input.name(), ": only the first of its ", parser.sections(),
                                     " call path profiles is converted"));
  }
  if (parser.unknown_ids() > 0) {
    diagnostics.Warning(absl::StrCat(
        input.name(), ": its tables lack a module, file or procedure at ",
        Count(parser.unknown_ids(), "place"), ", where the costs are kept without that name"));
  }
  return std::move(parser).Finish();
}

}  // namespace profconv::hpctoolkit
