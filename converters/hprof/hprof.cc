// After a preamble, the text has threads, traces and tables, in the order of their first use:
//
//   THREAD START (obj=5000012d, id = 200001, name="main", group="main")
//   TRACE 300042: (thread=200001)
//   	shop.Cart.total(Cart.java:120)

#include "converters/hprof/hprof.h"

#include <array>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "base/text.h"
#include "converters/hprof/tables.h"
#include "converters/stacks/dumps/java_frame.h"
#include "converters/stacks/lines.h"
#include "profile/builder.h"
#include "profile/named_builder.h"

namespace profconv {
namespace hprof {
namespace {

constexpr size_t kNowhere = absl::string_view::npos;
constexpr absl::string_view kMagic = "JAVA PROFILE 1.0.";

bool IsBinary(absl::string_view head) {
  return absl::ConsumePrefix(&head, kMagic) && head.size() > 1 && head[1] == '\0';
}

std::optional<int64_t> NumberBetween(absl::string_view text, absl::string_view key, char end) {
  const size_t at = text.find(key);
  if (at == kNowhere) return std::nullopt;
  text.remove_prefix(at + key.size());
  int64_t number = 0;
  const size_t size = text.find(end);
  if (size == kNowhere || !absl::SimpleAtoi(text.substr(0, size), &number)) return std::nullopt;
  return number;
}

std::optional<int64_t> ParseTraceId(absl::string_view line) {
  return absl::StartsWith(line, "TRACE ") ? NumberBetween(line, "TRACE ", ':') : std::nullopt;
}

class Reader {
 public:
  void Read(absl::string_view line, int64_t number) {
    if (line.empty()) return;
    if (!skip_until_.empty()) {
      if (line == skip_until_) skip_until_ = {};
    } else if (!ReadRecord(line) && !ReadContinuation(line)) {
      skipped_.Add(number);
    }
  }

  absl::StatusOr<Profile> Finish(absl::string_view input, Diagnostics& diagnostics) &&;

 private:
  struct Trace {
    StackId stack = kEmptyStack;
    std::optional<int64_t> thread;
  };

  bool ReadRecord(absl::string_view line);
  bool ReadContinuation(absl::string_view line);
  void ReadThread(absl::string_view line);
  void EndTrace();
  void EndTable(bool is_whole);
  void AddTable(const Table& table, absl::string_view input, Diagnostics& diagnostics);

  NamedBuilder builder_;
  absl::flat_hash_map<int64_t, std::string> thread_names_;
  absl::flat_hash_map<int64_t, Trace> traces_;
  std::array<std::optional<Table>, std::size(kTableKinds)> tables_;

  // What is being read: at most one of the three.
  std::optional<int64_t> trace_id_;
  std::optional<Table> table_;
  absl::string_view skip_until_;

  std::vector<LocationId> frames_;  // Of the trace, leaf first.
  bool is_cut_ = false;
  uint64_t replaced_tables_ = 0;
  uint64_t rows_without_trace_ = 0;
  stacks::SkippedLines skipped_;
};

// Gives false unless the line starts or ends a record. The preamble's prose has their words too.
bool Reader::ReadRecord(absl::string_view line) {
  if (const std::optional<int64_t> id = ParseTraceId(line)) {
    EndTrace();
    trace_id_ = id;
    traces_[*id].thread = NumberBetween(line, "(thread=", ')');
  } else if (std::optional<Table> table = ParseOpening(line)) {
    EndTrace();
    EndTable(false);
    table_ = std::move(table);
  } else if (table_ && IsClosing(*table_, line)) {
    EndTable(true);
  } else if (absl::StartsWith(line, "THREAD START (") || absl::StartsWith(line, "THREAD END (")) {
    EndTrace();
    ReadThread(line);
  } else if (absl::StartsWith(line, "HEAP DUMP BEGIN") ||
             absl::StartsWith(line, "MONITOR DUMP BEGIN")) {
    EndTrace();
    skip_until_ = line.front() == 'H' ? "HEAP DUMP END" : "MONITOR DUMP END";
  } else {
    return false;
  }
  return true;
}

// Gives false for a bad frame or row.
bool Reader::ReadContinuation(absl::string_view line) {
  if (trace_id_) {
    if (line == "<empty>") return true;
    // A frame in its place keeps its neighbours from seeming to call each other.
    const std::optional<NamedFrame> frame = dumps::ParseJavaFrame(line);
    frames_.push_back(builder_.AddFrame(frame.value_or(NamedFrame{"[unknown]"})));
    return frame.has_value();
  }
  if (!table_ || IsColumnHeading(line)) return true;
  std::optional<Row> row = ParseRow(*table_, line);
  if (!row) return false;
  table_->rows.push_back(*std::move(row));
  return true;
}

void Reader::ReadThread(absl::string_view line) {
  constexpr absl::string_view kName = ", name=\"";
  const std::optional<int64_t> id = NumberBetween(line, " id = ", ',');
  const size_t name = line.find(kName);
  if (!id || name == kNowhere) return;
  line.remove_prefix(name + kName.size());
  thread_names_[*id] = std::string(line.substr(0, line.rfind("\", group=")));
}

void Reader::EndTrace() {
  if (!trace_id_) return;
  StackId stack = kEmptyStack;
  for (; !frames_.empty(); frames_.pop_back()) stack = builder_.AddStack(stack, frames_.back());
  traces_[*trace_id_].stack = stack;
  trace_id_.reset();
}

void Reader::EndTable(bool is_whole) {
  if (!table_) return;
  std::optional<Table>& kept = tables_[table_->kind];
  is_cut_ = is_cut_ || !is_whole;
  if (is_whole && kept) ++replaced_tables_;
  if (is_whole || !kept) kept = std::move(table_);
  table_.reset();
}

void Reader::AddTable(const Table& table, absl::string_view input, Diagnostics& diagnostics) {
  const TableKind& kind = kTableKinds[table.kind];
  std::vector<TypedValue> values;
  for (const Column& column : kind.columns) {
    if (!column.type.empty()) values.push_back({builder_.AddSampleType(column.type, column.unit)});
  }
  int64_t sum = 0;
  for (const Row& row : table.rows) {
    // Trace 0 is never listed: it has what was allocated before the agent started.
    const auto listed = traces_.find(row.trace);
    if (listed == traces_.end() && row.trace != 0) ++rows_without_trace_;
    static const Trace kNone = {};
    const Trace& trace = listed == traces_.end() ? kNone : listed->second;
    Thread thread;
    if (trace.thread) thread.name = thread_names_[*trace.thread];
    const NamedLabel label = {"class", row.class_name};
    for (size_t i = 0; i < values.size(); ++i) values[i].value = row.values[i];
    builder_.Add(trace.stack, builder_.AddLabels(thread, {&label, kind.has_class ? 1u : 0u}),
                 values);
    sum = SaturatingAdd(sum, row.values[0]);
  }
  if (kind.is_timed) {
    diagnostics.Note(absl::StrCat(input, ": each ", kind.columns[0].type, " is a share of ",
                                  table.total, " ms, rounded to 0.01%"));
  } else if (sum < table.total && !is_cut_ && skipped_.empty()) {
    diagnostics.Note(absl::StrCat(input, ": the rows have ", sum, " of the ", table.total,
                                  " samples; the agent's cutoff=0 keeps all"));
  }
}

absl::StatusOr<Profile> Reader::Finish(absl::string_view input, Diagnostics& diagnostics) && {
  is_cut_ = is_cut_ || trace_id_ || !skip_until_.empty();
  EndTrace();
  EndTable(false);
  for (const std::optional<Table>& table : tables_) {
    if (table) AddTable(*table, input, diagnostics);
  }
  if (builder_.profile().sample_types.empty()) {
    return BadInput(input, is_cut_ ? "is cut short before its first table" : "has no table",
                    "; the agent writes one as the JVM exits, with cpu=samples, cpu=times, ",
                    "heap=sites or monitor=y");
  }
  if (is_cut_) diagnostics.Warning(absl::StrCat(input, ": is cut short; what is whole was kept"));
  if (!skipped_.empty()) {
    diagnostics.Warning(skipped_.Message(input, "a frame or a table's row"));
  }
  if (rows_without_trace_ > 0) {
    diagnostics.Warning(absl::StrCat(input, ": lacks the traces of ",
                                     Count(rows_without_trace_, "row"),
                                     ", whose costs have no stack"));
  }
  if (replaced_tables_ > 0) {
    diagnostics.Note(absl::StrCat(input, ": left out ", Count(replaced_tables_, "earlier table"),
                                  ", since the last of each kind covers the whole run"));
  }
  absl::StatusOr<Profile> profile = std::move(builder_).Finish();
  if (!profile.ok()) return BadInput(input, profile.status().message());
  return profile;
}

}  // namespace
}  // namespace hprof

Confidence ProbeHprof(const Preview& input) {
  if (absl::StartsWith(input.head, hprof::kMagic)) return Confidence::kCertain;
  // A title may come first, or the preamble may have been cut off.
  absl::string_view previous;
  for (absl::string_view line :
       absl::StrSplit(stacks::WholeLines(input), '\n', absl::SkipWhitespace())) {
    line = absl::StripAsciiWhitespace(line);
    if (absl::StartsWith(line, hprof::kMagic) ||
        (hprof::ParseTraceId(previous) && dumps::ParseJavaFrame(line))) {
      return Confidence::kLikely;
    }
    previous = line;
  }
  return Confidence::kNo;
}

absl::StatusOr<Profile> ConvertHprof(Input& input, Diagnostics& diagnostics,
                                     const ReadOptions& /*options*/) {
  ASSIGN_OR_RETURN(const Preview preview, PreviewOf(input, stacks::kPreviewSizes[1]));
  if (ProbeHprof(preview) == Confidence::kNo) return NotThisFormat(input, "an HPROF text profile");
  if (hprof::IsBinary(preview.head)) {
    return BadInput(input.name(), "is a binary Java heap dump, which holds objects and not a ",
                    "profile; open it in Eclipse MAT or VisualVM");
  }
  hprof::Reader reader;
  RETURN_IF_ERROR(
      stacks::ForEachLine(input, diagnostics, [&](absl::string_view line, int64_t number) {
        reader.Read(absl::StripAsciiWhitespace(line), number);
        return absl::OkStatus();
      }));
  return std::move(reader).Finish(input.name(), diagnostics);
}

}  // namespace profconv
