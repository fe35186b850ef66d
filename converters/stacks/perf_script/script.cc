#include "converters/stacks/perf_script/script.h"

#include <optional>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "base/io/line_reader.h"
#include "base/status.h"
#include "converters/stacks/perf_script/script_profile.h"
#include "converters/stacks/perf_script/script_syntax.h"
#include "converters/stacks/skipped_lines.h"

namespace profconv::stacks {
namespace {

// Every stack has two values for each event.
constexpr size_t kMaxEvents = 2048;
constexpr size_t kMaxEventsTimesStacks = size_t{1} << 27;

constexpr size_t kSourceIndent = 2;  // Of the line that -F srcline prints under a frame.

size_t IndentOf(absl::string_view line) { return line.find_first_not_of(' '); }

// Decides what each line is, from its shape and from the lines before it.
class ScriptReader {
 public:
  ScriptReader(const StacksOptions& options, Profile& profile)
      : profile_(profile), samples_(options, profile) {}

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
    kAfterChain,   // The blank line that ends one.
    kOtherRecord,  // "PERF_RECORD_...".
  };

  void ReadComment(absl::string_view line);
  void ReadChainFrame(const Frame& frame);
  void ReadOtherRecord(absl::string_view record);
  std::optional<Frame> ParseFrameWithoutTab(absl::string_view line) const;
  void ReadOtherLine(absl::string_view line, int64_t number);
  void Start(const Heading& heading, absl::string_view line);
  void SkipCandidate();
  void ReportMissingLabels(absl::string_view input, Diagnostics& diagnostics) const;

  Profile& profile_;
  ScriptProfile samples_;
  State state_ = State::kStart;

  // Of the current sample.
  bool has_heading_ = false;
  bool is_indented_ = false;  // perf pads the COMM only where there is no call chain.
  bool is_tracepoint_ = false;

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
    if (state_ == State::kChain) state_ = State::kAfterChain;
    return;
  }
  if (line.front() == '\t') {
    if (const std::optional<Frame> frame = ParseFrame(line)) return ReadChainFrame(*frame);
  }
  if (IsComment(line)) return ReadComment(line);
  if (const size_t record = line.find("PERF_RECORD_"); record != absl::string_view::npos) {
    return ReadOtherRecord(line.substr(record));
  }
  // From -F srccode: "|12    return x;".
  if (line.size() > 1 && line[0] == '|' && absl::ascii_isdigit(line[1])) return;
  ReadOtherLine(line, number);
}

void ScriptReader::ReadComment(absl::string_view line) {
  if (absl::ConsumePrefix(&line, "# event : name = ")) {
    return samples_.DeclareEvent(line.substr(0, line.find(", ")));
  }
  constexpr std::pair<const char*, const char*> kComments[] = {{"# cmdline : ", "command: "},
                                                               {"# hostname : ", "host: "},
                                                               {"# os release : ", "kernel: "},
                                                               {"# perf version : ", "perf: "}};
  constexpr size_t kMostComments = 256;  // The texts of many recordings may have been joined.
  for (const auto& [prefix, key] : kComments) {
    if (absl::ConsumePrefix(&line, prefix) && profile_.comments.size() < kMostComments) {
      profile_.AddComment(absl::StrCat(key, line));
    }
  }
}

void ScriptReader::ReadChainFrame(const Frame& frame) {
  if (state_ == State::kOtherRecord && candidate_.empty() && has_heading_) return;
  if (!candidate_.empty()) {
    Start(ParseHeading(candidate_), candidate_);
    candidate_.clear();
  } else if (!has_heading_ && state_ != State::kChain) {
    samples_.StartSample({});  // With -F ip,sym, only a blank line separates samples.
  }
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

// Pasting turns a call chain's tabs into any number of blanks, and may indent the headings too.
std::optional<Frame> ScriptReader::ParseFrameWithoutTab(absl::string_view line) const {
  if (!has_heading_ || (state_ != State::kHeading && state_ != State::kChain)) return std::nullopt;
  const std::optional<Frame> frame = ParseFrame(line);
  // Where headings have times, a line without one is none, even if its COMM is "cc1".
  const bool is_certain = frame && frame->is_closed && has_times_;
  return is_certain || (!is_indented_ && IndentOf(line) > kSourceIndent) ? frame : std::nullopt;
}

void ScriptReader::ReadOtherLine(absl::string_view line, int64_t number) {
  const Heading heading = ParseHeading(line);
  if (const std::optional<Frame> frame =
          heading.nanos ? std::nullopt : ParseFrameWithoutTab(line)) {
    return ReadChainFrame(*frame);
  }
  const bool is_indented = absl::ascii_isspace(line.front());
  if (is_indented && !heading.nanos) {
    if (IndentOf(line) == kSourceIndent &&
        (state_ == State::kChain || (state_ == State::kFlatSample && !heading.frame))) {
      return samples_.DescribeLastFrame(ParseSourceLine(line));
    }
    // Registers, branches and instructions follow a call chain. Some records have more lines.
    if (state_ == State::kChain || (state_ == State::kOtherRecord && line.front() == '\t')) return;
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
  if (heading.tid && !has_times_) {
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
  LineReader lines(input);
  for (absl::string_view line; lines.Next(line);) {
    if (lines.line_number() % 16384 == 0) {
      diagnostics.Progress("reading", input.position(), input.size_hint());
    }
    reader.Read(line, lines.line_number());
    if (reader.event_count() > kMaxEvents ||
        reader.event_count() * profile.samples.size() > kMaxEventsTimesStacks) {
      return absl::ResourceExhaustedError(
          absl::StrCat(input.name(), ":", lines.line_number(), ": past the limit of ", kMaxEvents,
                       " events, or of ", kMaxEventsTimesStacks,
                       " events times stacks; split them with perf script --per-event-dump"));
    }
  }
  RETURN_IF_ERROR(lines.status());
  reader.Finish(input.name(), diagnostics);
  return profile;
}

}  // namespace profconv::stacks
