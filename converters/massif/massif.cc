// After the lines desc:, cmd: and time_unit: come the snapshots. Each is lines of KEY=VALUE, from
// snapshot=N to heap_tree=KIND, and then a tree unless the kind is "empty".

#include "converters/massif/massif.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "base/text.h"
#include "converters/massif/tree.h"
#include "converters/named_code/lines.h"
#include "converters/named_code/named_code.h"
#include "profile/named_builder.h"

namespace profconv {
namespace massif {
namespace {

struct Snapshot {
  int64_t number = 0;
  std::string time;  // heaptrack_print gives it a fraction.
  int64_t heap_bytes = 0;
  int64_t extra_bytes = 0;
  int64_t stack_bytes = 0;
  bool is_peak = false;
  Tree tree;
};

class Reader {
 public:
  Reader(Input& input, Diagnostics& diagnostics, const ReadOptions& options)
      : input_(input), diagnostics_(diagnostics), options_(options), lines_(input) {}

  absl::StatusOr<Profile> Read() && {
    RETURN_IF_ERROR(ReadHeader());
    for (absl::string_view line; lines_.Next(line);) {
      if (line[0] == '#') continue;
      const absl::Status added = wants_node_ ? AddNode(line) : AddSetting(line);
      if (!added.ok() && lines_.has_line_end()) return lines_.Error(added.message());
    }
    RETURN_IF_ERROR(lines_.Finish(diagnostics_));
    if (is_open_ && lines_.status().ok()) {
      diagnostics_.Warning(lines_.Error("is cut short; left out the last snapshot").message());
    }
    return chosen_ ? MakeProfile(*chosen_) : NothingChosen();
  }

 private:
  absl::Status ReadHeader() {
    for (absl::string_view line; lines_.Next(line);) {
      if (command_.empty() && absl::StartsWith(line, "cmd:"))
        command_ = std::string(line.substr(4));
      if (!absl::ConsumePrefix(&line, "time_unit:")) continue;
      line = absl::StripAsciiWhitespace(line);
      time_unit_ = line == "i" ? "instructions" : line == "B" ? "bytes allocated" : Printable(line);
      return absl::OkStatus();
    }
    RETURN_IF_ERROR(lines_.status());
    return NotThisFormat(input_, "a Massif profile", "it has no line time_unit:");
  }

  absl::Status AddSetting(absl::string_view line) {
    const std::pair<absl::string_view, absl::string_view> setting =
        absl::StrSplit(line, absl::MaxSplits('=', 1));
    const auto [key, value] = setting;
    if (key == "snapshot") current_ = Snapshot();
    is_open_ = true;
    if (key == "heap_tree") {
      current_.is_peak = value == "peak";
      wants_node_ = current_.is_peak || value == "detailed";
      if (!wants_node_ && value != "empty") return absl::InvalidArgumentError("unknown heap_tree");
      if (!wants_node_) EndSnapshot();
      return absl::OkStatus();
    }
    if (key == "time") {
      current_.time = Printable(value);
      return absl::OkStatus();
    }
    int64_t* const field = key == "snapshot"           ? &current_.number
                           : key == "mem_heap_B"       ? &current_.heap_bytes
                           : key == "mem_heap_extra_B" ? &current_.extra_bytes
                           : key == "mem_stacks_B"     ? &current_.stack_bytes
                                                       : nullptr;
    if (field == nullptr) return absl::InvalidArgumentError("expected a snapshot's KEY=VALUE");
    if (absl::SimpleAtoi(value, field)) return absl::OkStatus();
    return absl::InvalidArgumentError(absl::StrCat(key, " is not a number"));
  }

  absl::Status AddNode(absl::string_view line) {
    // A last line that lacks its end counts if its label is complete.
    if (!lines_.has_line_end() && !absl::EndsWith(line, ")") && !absl::EndsWith(line, "???") &&
        !absl::EndsWith(line, "etc.")) {
      return absl::OkStatus();
    }
    RETURN_IF_ERROR(current_.tree.AddLine(line));
    if (current_.tree.is_whole()) EndSnapshot();
    return absl::OkStatus();
  }

  void EndSnapshot() {
    is_open_ = wants_node_ = false;
    ++snapshots_;
    most_bytes_ = std::max(most_bytes_, current_.heap_bytes);
    if (!current_.tree.is_whole()) return;
    with_trees_.push_back(current_.number);
    const auto rank = [](const Snapshot& of) { return std::pair(of.is_peak, of.tree.bytes()); };
    const bool is_chosen = options_.snapshot ? current_.number == *options_.snapshot
                                             : !chosen_ || rank(current_) > rank(*chosen_);
    Snapshot ended = std::exchange(current_, Snapshot());
    if (is_chosen) chosen_ = std::move(ended);
  }

  absl::StatusOr<Profile> NothingChosen() {
    constexpr size_t kMaxListed = 100;
    if (with_trees_.empty()) {
      return BadInput(input_.name(), "has no snapshot with stacks among its ",
                      Count(snapshots_, "snapshot"), "; record with --detailed-freq=1");
    }
    const bool has_more = with_trees_.size() > kMaxListed;
    if (has_more) with_trees_.resize(kMaxListed);
    return BadInput(input_.name(), "has no snapshot ", options_.snapshot.value_or(0),
                    " with stacks; those with stacks are ", absl::StrJoin(with_trees_, ", "),
                    has_more ? " and more" : "");
  }

  absl::StatusOr<Profile> MakeProfile(const Snapshot& snapshot) {
    NamedBuilder builder;
    builder.AddSampleType("inuse_space", "bytes");
    snapshot.tree.AddTo(builder);
    ASSIGN_OR_RETURN(Profile profile, FinishProfile(builder, input_.name()));
    NameProgram(profile, command_, options_.keep_arguments);
    profile.AddComment(absl::StrCat("snapshot: ", snapshot.number,
                                    snapshot.is_peak ? ", the peak" : "", ", after ", snapshot.time,
                                    " ", time_unit_));
    profile.AddComment(absl::StrCat("not counted: ", snapshot.extra_bytes,
                                    " bytes of the allocator's overhead, ", snapshot.stack_bytes,
                                    " bytes of stacks"));
    if (!options_.snapshot && !snapshot.is_peak) {
      diagnostics_.Note(absl::StrCat(input_.name(), ": marks no peak; read snapshot ",
                                     snapshot.number, ", the largest with stacks, which has ",
                                     snapshot.tree.bytes(), " of at most ", most_bytes_, " bytes"));
    }
    return profile;
  }

  Input& input_;
  Diagnostics& diagnostics_;
  const ReadOptions& options_;
  Lines lines_;
  std::string command_;
  std::string time_unit_;

  Snapshot current_;
  bool is_open_ = false;
  bool wants_node_ = false;
  std::optional<Snapshot> chosen_;
  uint64_t snapshots_ = 0;
  int64_t most_bytes_ = 0;
  std::vector<int64_t> with_trees_;
};

}  // namespace
}  // namespace massif

Confidence ProbeMassif(const Preview& input) {
  constexpr int kMaxHeaderLines = 100;  // The command's arguments may hold line ends.
  bool has_command = false;
  int count = 0;
  for (absl::string_view line : absl::StrSplit(input.head, '\n')) {
    if (++count > kMaxHeaderLines) break;
    line = absl::StripAsciiWhitespace(line);
    has_command |= absl::StartsWith(line, "cmd:");
    if (has_command && absl::StartsWith(line, "time_unit:")) return Confidence::kCertain;
  }
  return Confidence::kNo;
}

absl::StatusOr<Profile> ConvertMassif(Input& input, Diagnostics& diagnostics,
                                      const ReadOptions& options) {
  return massif::Reader(input, diagnostics, options).Read();
}

}  // namespace profconv
