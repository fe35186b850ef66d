#include "converters/stacks/perf_script/script.h"

#include <optional>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "converters/stacks/lines.h"
#include "converters/stacks/perf_script/script_header.h"
#include "converters/stacks/perf_script/script_profile.h"
#include "converters/stacks/perf_script/script_syntax.h"

namespace profconv::stacks {
namespace {

constexpr size_t kMaxEvents = 2048;

constexpr size_t kSourceIndent = 2;  // Of the line that -F srcline prints under a frame.

size_t IndentOf(absl::string_view line) { return line.find_first_not_of(' '); }

// A thread's name may start as a comment does. The header's lines are "# KEY : VALUE".
bool IsTimedHeading(absl::string_view comment) {
  constexpr size_t kMaxCommSize = 64;
  const Heading heading = ParseHeading(comment);
  return heading.nanos && (heading.tid || heading.cpu || !heading.event.empty()) &&
         heading.comm.size() <= kMaxCommSize && !absl::StrContains(heading.comm, " : ");
}

// Decides what each line is, from its shape and from the lines before it.
class ScriptReader {
 public:
  ScriptReader(const StacksOptions& options, Profile& profile)
      : profile_(profile), samples_(options, profile), header_(options, profile) {}

  void Read(absl::string_view line, int64_t number);
  void Finish(absl::string_view input, Diagnostics& diagnostics);

  size_t event_count() const { return samples_.event_count(); }

 private:
  // What the last line was.
  enum class State {
    kStart,
    kHeading,      // Of a sample that has no frames so far.
    kFlatSample,   // A heading with an IP.
    kChain,        // A frame of a call chain, or its source line.
    kTrailer,      // The fields that follow a call chain, in place of the blank line.
    kAfterChain,   // The blank line that ends one.
    kOtherRecord,  // "PERF_RECORD_...".
  };

  void ReadComment(absl::string_view line, int64_t number);
  void ReadChainFrame(const Frame& frame);
  void ReadOtherRecord(absl::string_view record);
  bool IsTrailer(absl::string_view line) const;
  std::optional<Frame> ParseFrameWithoutTab(absl::string_view line, const Heading& heading) const;
  bool ReadSourceLine(absl::string_view line, const Heading& heading);
  void ReadOtherLine(absl::string_view line, int64_t number);
  void Start(const Heading& heading, absl::string_view line);
  void SkipCandidate();
  void ReportMissingLabels(absl::string_view input, Diagnostics& diagnostics) const;

  Profile& profile_;
  ScriptProfile samples_;
  ScriptHeader header_;
  State state_ = State::kStart;
  bool follows_blank_ = false;

  // Of the current sample.
  bool has_heading_ = false;
  bool is_indented_ = false;  // perf pads the COMM only where there is no call chain.
  bool is_tracepoint_ = false;
  bool chain_has_tabs_ = false;
  bool chain_has_names_ = false;

  // A line that is a heading if a call chain follows it.
  std::string candidate_;
  int64_t candidate_number_ = 0;

  bool frames_are_closed_ = false;
  bool last_line_is_cut_ = false;
  bool has_events_ = false;
  bool has_pids_ = false;
  bool has_tids_ = false;
  bool has_cpus_ = false;
  bool has_times_ = false;
  int64_t lost_ = 0;
  SkippedLines skipped_;
};

void ScriptReader::Read(absl::string_view line, int64_t number) {
  line = absl::StripTrailingAsciiWhitespace(line);
  last_line_is_cut_ = false;
  if (line.empty()) {
    if (state_ == State::kChain || state_ == State::kTrailer) state_ = State::kAfterChain;
  } else if (const auto frame = line.front() == '\t' ? ParseFrame(line) : std::nullopt) {
    ReadChainFrame(*frame);
    chain_has_tabs_ = true;
  } else if (IsComment(line) && !IsTimedHeading(line)) {
    ReadComment(line, number);
  } else if (const size_t record = line.find("PERF_RECORD_"); record != absl::string_view::npos) {
    ReadOtherRecord(line.substr(record));
  } else {
    ReadOtherLine(line, number);
  }
  follows_blank_ = line.empty();
}

void ScriptReader::ReadComment(absl::string_view line, int64_t number) {
  if (const absl::string_view event = header_.Read(line); !event.empty()) {
    samples_.DeclareEvent(event);
  }
  // In a text without times, only the call chain after it shows that "# 1 worker" is a thread.
  if (has_times_ || header_.is_open() || state_ == State::kChain) return;
  if (line == "#" || absl::StartsWith(line, "# ==")) return;
  SkipCandidate();
  candidate_ = std::string(line);
  candidate_number_ = number;
}

void ScriptReader::ReadChainFrame(const Frame& frame) {
  if (state_ == State::kOtherRecord && candidate_.empty() && has_heading_) return;
  if (!candidate_.empty()) {
    Start(ParseHeading(candidate_), candidate_);
    candidate_.clear();
  } else if (!has_heading_ && state_ != State::kChain) {
    samples_.StartSample({});  // With -F ip,sym, only a blank line separates samples.
  }
  if (state_ != State::kChain) chain_has_tabs_ = chain_has_names_ = false;
  chain_has_names_ = chain_has_names_ || !frame.symbol.empty() || frame.is_closed;
  samples_.AddFrame(frame);
  state_ = State::kChain;
  last_line_is_cut_ = frames_are_closed_ && !frame.is_closed;
  frames_are_closed_ = frames_are_closed_ || frame.is_closed;
}

void ScriptReader::ReadOtherRecord(absl::string_view record) {
  SkipCandidate();
  state_ = State::kOtherRecord;
  uint32_t lost = 0;
  if (absl::ConsumePrefix(&record, "PERF_RECORD_LOST lost ") && absl::SimpleAtoi(record, &lost)) {
    lost_ = SaturatingAdd(lost_, lost);
  }
}

// Registers, branches, instructions and physical addresses follow a call chain.
bool ScriptReader::IsTrailer(absl::string_view line) const {
  const bool in_chain = state_ == State::kChain || state_ == State::kTrailer;
  if (HasBranches(line)) return in_chain || state_ == State::kHeading;
  if (state_ == State::kHeading)
    return !is_indented_ && has_times_ && IsMemoryFields(line) && line.front() == ' ';
  if (!in_chain) return false;
  if (IsMemoryFields(line)) return chain_has_tabs_ || chain_has_names_;
  return absl::ascii_isspace(line.front()) && (chain_has_tabs_ || !ParseFrame(line));
}

// Pasting turns a call chain's tabs into any number of blanks or none, and may indent the headings.
std::optional<Frame> ScriptReader::ParseFrameWithoutTab(absl::string_view line,
                                                        const Heading& heading) const {
  const bool is_due = candidate_.empty()
                          ? has_heading_ && (state_ == State::kHeading || state_ == State::kChain)
                          : !follows_blank_ && !has_times_;
  const std::optional<Frame> frame = is_due ? ParseFrame(line) : std::nullopt;
  if (!frame) return std::nullopt;
  // Where headings have times, a line without one is none, even if its COMM is "cc1".
  if (frame->is_closed && has_times_) return frame;
  if (candidate_.empty() && !is_indented_ && IndentOf(line) > kSourceIndent) return frame;
  // A word such as "add" may start a tracepoint's text, but few addresses are without a digit.
  const absl::string_view text = absl::StripLeadingAsciiWhitespace(line);
  const bool has_digit = text.find_first_of("0123456789") < text.find(' ');
  const bool is_heading = !has_times_ && (follows_blank_ || !heading.event.empty() ||
                                          (heading.frame && !heading.comm.empty()));
  return has_digit && !is_heading ? frame : std::nullopt;
}

// What -F srcline and srccode print under a frame: "  a.c:12" and "|12    return x;".
bool ScriptReader::ReadSourceLine(absl::string_view line, const Heading& heading) {
  if (line.size() > 1 && line[0] == '|' && absl::ascii_isdigit(line[1])) return true;
  if (state_ != State::kChain && (state_ != State::kFlatSample || heading.frame)) return false;
  const SourceLine source = ParseSourceLine(line);
  if (ParseFrame(line)) return false;
  const bool is_pasted = state_ == State::kChain && !chain_has_tabs_ && !source.file.empty();
  if (IndentOf(line) != kSourceIndent && !is_pasted) return false;
  samples_.DescribeLastFrame(source);
  return true;
}

void ScriptReader::ReadOtherLine(absl::string_view line, int64_t number) {
  const Heading heading = ParseHeading(line);
  // The program's arguments, in the header, may have line ends in them.
  if (header_.is_open() && !heading.IsCertain()) return;
  header_.Close();
  const bool is_indented = absl::ascii_isspace(line.front());
  if (!heading.nanos) {
    if (ReadSourceLine(line, heading)) return;
    if (candidate_.empty() && IsTrailer(line)) {
      state_ = State::kTrailer;
      return;
    }
    if (const std::optional<Frame> frame = ParseFrameWithoutTab(line, heading)) {
      return ReadChainFrame(*frame);
    }
    if (state_ == State::kOtherRecord && line.front() == '\t') return;  // Some have more lines.
  }
  // A tracepoint's text may have line ends in it.
  if (state_ == State::kHeading && is_tracepoint_ && has_times_ && !heading.nanos) return;

  SkipCandidate();
  if (heading.IsCertain() || (is_indented && !heading.event.empty() && !has_times_)) {
    return Start(heading, line);
  }
  if (has_times_ && heading.event.empty() && !heading.tid) return skipped_.Add(number);
  candidate_ = std::string(line);
  candidate_number_ = number;
}

void ScriptReader::Start(const Heading& heading, absl::string_view line) {
  samples_.StartSample(heading);
  state_ = heading.frame ? State::kFlatSample : State::kHeading;
  has_heading_ = true;
  is_indented_ = line.front() == ' ';
  is_tracepoint_ = IsTracepoint(heading.event);
  has_pids_ = has_pids_ || heading.pid;
  has_tids_ = has_tids_ || heading.tid;
  has_cpus_ = has_cpus_ || heading.cpu;
  has_times_ = has_times_ || heading.nanos;
  last_line_is_cut_ = has_events_ && heading.event.empty();
  has_events_ = has_events_ || !heading.event.empty();
  if (!heading.frame || last_line_is_cut_) return;
  last_line_is_cut_ = frames_are_closed_ && !heading.frame->is_closed;
  frames_are_closed_ = frames_are_closed_ || heading.frame->is_closed;
}

void ScriptReader::SkipCandidate() {
  if (candidate_.empty()) return;
  // In a text whose headings are all this bare, it is a sample with an empty call chain.
  const Heading heading = ParseHeading(candidate_);
  if (IsComment(candidate_)) {
    // No call chain came, so it was a comment.
  } else if (heading.tid && !has_times_) {
    Start(heading, candidate_);
  } else {
    skipped_.Add(candidate_number_);
  }
  candidate_.clear();
}

void ScriptReader::ReportMissingLabels(absl::string_view input, Diagnostics& diagnostics) const {
  const auto check = [&](StacksLabel label, bool seen, const char* field) {
    if (!samples_.Wants(label) || seen) return;
    diagnostics.Warning(absl::StrCat(input, ": no sample has a value for the label ",
                                     StacksLabelKey(label), "; run perf script with -F +", field));
  };
  check(StacksLabel::kPid, has_pids_, "pid");
  check(StacksLabel::kTid, has_tids_, "tid");
  check(StacksLabel::kCpu, has_cpus_, "cpu");
  check(StacksLabel::kTimestampNs, has_times_, "time");
}

void ScriptReader::Finish(absl::string_view input, Diagnostics& diagnostics) {
  SkipCandidate();
  if (last_line_is_cut_) {
    samples_.DropSample();
    diagnostics.Warning(absl::StrCat(input, ": is cut short; left out its last sample"));
  }
  samples_.Finish();
  if (!skipped_.empty()) {
    diagnostics.Warning(skipped_.Message(input, "a sample or a frame as perf script prints them"));
  }
  if (lost_ > 0) {
    const std::string loss = absl::StrCat("perf lost ", Count(lost_, "record"));
    diagnostics.Warning(absl::StrCat(input, ": ", loss, "; record with a lower -F or a larger -m"));
    profile_.AddComment(loss);
  }
  if (profile_.samples.size() == 0) {
    diagnostics.Warning(absl::StrCat(input, ": has no samples"));
  } else {
    ReportMissingLabels(input, diagnostics);
  }
}

}  // namespace

absl::StatusOr<Profile> ReadScript(Input& input, Diagnostics& diagnostics,
                                   const StacksOptions& options) {
  Profile profile;
  ScriptReader reader(options, profile);
  RETURN_IF_ERROR(ForEachLine(input, diagnostics, [&](absl::string_view line, int64_t number) {
    reader.Read(line, number);
    if (reader.event_count() <= kMaxEvents) return absl::OkStatus();
    return absl::ResourceExhaustedError(
        absl::StrCat(input.name(), ":", number, ": past the limit of ", kMaxEvents,
                     " events; split them with perf script --per-event-dump"));
  }));
  reader.Finish(input.name(), diagnostics);
  return profile;
}

}  // namespace profconv::stacks
