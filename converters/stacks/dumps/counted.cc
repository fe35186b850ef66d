// Stacks that a count follows, as DTrace (left) and bcc's tools print them:
//
//     shop                                     vfs_read
//                 libc.so.1`read+0xa           --
//                 shop`main+0x2d               read
//                   3                          -                shop (4100)
//                                                  3

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "converters/stacks/dumps/frames.h"
#include "converters/stacks/dumps/samples.h"
#include "converters/stacks/dumps/tool.h"

namespace profconv::dumps {
namespace {

constexpr size_t kNowhere = absl::string_view::npos;

std::optional<int64_t> ParseCount(absl::string_view text) {
  const std::optional<int64_t> count = TakeNumber(text);
  return text.empty() ? count : std::nullopt;
}

bool IsDtraceFrame(absl::string_view text) {
  const size_t tick = text.find('`');
  if (tick == kNowhere) return absl::StartsWith(text, "0x") && TakeAddress(text) && text.empty();
  return tick > 0 && tick + 1 < text.size() && text[tick - 1] != ' ' &&
         text.find('`', tick + 1) == kNowhere;
}

bool IsIdentifier(absl::string_view text) {
  if (absl::StartsWith(text, "b'") || text == "[unknown]") return true;
  return !absl::ascii_isdigit(text.front()) && !absl::EndsWith(text, ".") &&
         absl::c_all_of(
             text, [](char c) { return absl::ascii_isalnum(c) || absl::StrContains("_.+$@", c); });
}

// "-   NAME (PID)" of profile and offcputime, "target:   NAME PID", or stackcount's "NAME [PID]".
std::optional<Thread> ParseProcess(absl::string_view text) {
  const bool has_mark = absl::ConsumePrefix(&text, "- ") || absl::ConsumePrefix(&text, "target: ");
  text = absl::StripLeadingAsciiWhitespace(text);
  Thread thread;
  const size_t blank = text.rfind(' ');
  absl::string_view id = blank == kNowhere ? "" : text.substr(blank + 1);
  const bool is_bracketed = absl::ConsumePrefix(&id, "[") && absl::ConsumeSuffix(&id, "]");
  if (has_mark && absl::ConsumePrefix(&id, "(")) absl::ConsumeSuffix(&id, ")");
  if (has_mark || is_bracketed) thread.pid = ParseCount(id);
  if ((!has_mark && !thread.pid) || text == "-") return std::nullopt;
  if (thread.pid) text = text.substr(0, blank);
  if (absl::ConsumePrefix(&text, "b'")) absl::ConsumeSuffix(&text, "'");
  thread.name = std::string(text);
  return thread;
}

// "--" or "-  -", between the kernel's stack and the program's.
bool IsDelimiter(absl::string_view text) { return text.find_first_not_of("- ") == kNowhere; }

// "  0  64091   :tick-60s", and the heading above it.
bool IsProbeLine(absl::string_view text) {
  return absl::EndsWith(text, "FUNCTION:NAME") ||
         (TakeNumber(text) && TakeNumber(text) && absl::StrContains(text, ':') &&
          !absl::StrContains(text, "::"));
}

// DTrace puts a key that follows the stack on the line of the count: "  shop        3".
std::optional<int64_t> ParseKeyAndCount(absl::string_view text, absl::string_view& key) {
  const size_t gap = text.rfind("   ");
  if (gap == kNowhere || IsDtraceFrame(text)) return std::nullopt;
  key = absl::StripAsciiWhitespace(text.substr(0, gap));
  return ParseCount(absl::StripAsciiWhitespace(text.substr(gap)));
}

Confidence Recognize(const TextLine& previous, const TextLine& line) {
  absl::string_view key;
  if (previous.text.empty()) return Confidence::kNo;
  const bool is_count = ParseCount(line.text).has_value();
  if (!is_count && !ParseKeyAndCount(line.text, key)) return Confidence::kNo;
  if (IsDtraceFrame(previous.text) && (is_count || previous.indent > line.indent))
    return Confidence::kLikely;
  if (!is_count || previous.indent == 0 || previous.indent > line.indent) return Confidence::kNo;
  const std::optional<Thread> process = ParseProcess(previous.text);
  if ((process && process->pid) || absl::StartsWith(previous.text, "waker: ") ||
      absl::StartsWith(previous.text, "target: ")) {
    return Confidence::kLikely;
  }
  const std::string symbol = ParseTracedFrame(previous.text).symbol;
  const bool is_frame = symbol.empty() ? !ParseCount(previous.text) : IsIdentifier(symbol);
  return is_frame && previous.indent < line.indent ? Confidence::kPossible : Confidence::kNo;
}

class Reader : public ToolReader {
 public:
  explicit Reader(Samples& samples) : samples_(samples) {}

  void Read(const TextLine& line) override {
    absl::string_view key;
    if (const std::optional<int64_t> count = ParseCount(line.text)) return EndStack(*count);
    if (IsProbeLine(line.text)) return Finish();
    if (const std::optional<int64_t> count = ParseKeyAndCount(line.text, key);
        count && is_certain_) {
      SetKey(key);
      return EndStack(*count);
    }
    if (stack_.line_number == 0) stack_.line_number = line.number;
    if (absl::StartsWith(line.text, "waker: ")) {
      in_waker_ = stack_.frames.empty();  // offwaketime has it first, and wakeuptime last.
    } else if (IsDelimiter(line.text)) {
      if (std::exchange(in_waker_, false)) stack_.frames.clear();
    } else if (std::optional<Thread> process = ParseProcess(line.text)) {
      stack_.thread = *std::move(process);
    } else {
      ReadFrame(line);
    }
  }

  // Also ends what no count follows, which is a stack only if it looks as the others do.
  void Finish() override {
    if (!stack_.frames.empty() && (is_certain_ || frame_indent_ == known_indent_)) {
      samples_.Skip(stack_.line_number);
    }
    Reset();
  }

 private:
  void ReadFrame(const TextLine& line) {
    const bool is_dtrace = IsDtraceFrame(line.text);
    // What is indented less than the frames is a message, or a key of DTrace's.
    if (!stack_.frames.empty() && !is_certain_ && line.indent > frame_indent_ && !in_waker_) {
      const std::string first = stack_.frames.front().symbol;
      stack_.frames.clear();
      stack_.line_number = line.number;
      if (is_dtrace && frame_indent_ > 0) SetKey(first);
    }
    if (!stack_.frames.empty() && line.indent < frame_indent_ && !is_dtrace) {
      return line.indent == 0 ? Finish() : SetKey(line.text);
    }
    if (line.indent == 0 && !is_dtrace && !IsIdentifier(line.text)) return Finish();
    if (line.follows_blank && second_stack_ == 0) second_stack_ = stack_.frames.size();
    stack_.frames.push_back(ParseTracedFrame(line.text));
    frame_indent_ = line.indent;
    is_certain_ = is_certain_ || is_dtrace;
  }

  void SetKey(absl::string_view key) {
    if (stack_.thread.name.empty() && !ParseCount(key)) stack_.thread.name = std::string(key);
  }

  void EndStack(int64_t count) {
    if (!stack_.frames.empty()) known_indent_ = frame_indent_;
    PutKernelAtLeaf(stack_.frames, second_stack_);
    samples_.Add(stack_, count);
    Reset();
  }

  void Reset() {
    stack_ = {};
    second_stack_ = 0;
    is_certain_ = in_waker_ = false;
  }

  Samples& samples_;
  Stack stack_;
  size_t second_stack_ = 0;
  size_t frame_indent_ = 0;  // Of the last frame.
  bool is_certain_ = false;  // The stack has a frame in DTrace's form.
  bool in_waker_ = false;    // The frames so far are those of the thread that woke this one.
  std::optional<size_t> known_indent_;  // Of the frames of the last whole stack.
};

}  // namespace

const Tool kCounted = {Recognize, Open<Reader>};

}  // namespace profconv::dumps
