// gdb's backtraces, which pstack and gstack print too. A narrow terminal wraps a frame.
//
//   Thread 2 (Thread 0x7f1c2d7fe700 (LWP 4102) "worker"):
//   #0  0x00007f1c2e0a1d1d in read () from /lib/libc.so.6
//   #1  0x0000000000401196 in shop::Take (cart=0x0,
//       count=2) at shop.cc:12

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "base/io/line_reader.h"
#include "converters/stacks/dumps/frames.h"
#include "converters/stacks/dumps/samples.h"
#include "converters/stacks/dumps/tool.h"

namespace profconv::dumps {
namespace {

constexpr size_t kNowhere = absl::string_view::npos;

std::optional<Stack> ParseTitle(const TextLine& line) {
  absl::string_view text = line.text;
  if (!absl::ConsumePrefix(&text, "Thread ") || !TakeNumber(text) || !absl::EndsWith(text, "):")) {
    return std::nullopt;
  }
  Stack stack = {line.number};
  stack.thread.tid = NumberAfter(text, "LWP ");
  if (!stack.thread.tid) stack.thread.pid = NumberAfter(text, "(process ");
  if (const size_t open = text.find('"'), close = text.rfind('"'); open < close) {
    stack.thread.name = std::string(text.substr(open + 1, close - open - 1));
  }
  return stack;
}

// Takes "#12 ".
std::optional<int64_t> TakeLevel(absl::string_view& text) {
  absl::string_view rest = text;
  const std::optional<int64_t> level =
      absl::ConsumePrefix(&rest, "#") && !absl::StartsWith(rest, " ") ? TakeNumber(rest)
                                                                      : std::nullopt;
  if (level) text = rest;
  return level;
}

// Where " (" opens the arguments. A name may have it too: "std::function<void (int)>::swap".
size_t FindArguments(absl::string_view text) {
  for (size_t at = 0; (at = text.find(" (", at + 1)) != kNowhere;) {
    const absl::string_view rest = text.substr(at + 2);
    const auto* const word_end = absl::c_find_if_not(
        rest, [](char c) { return absl::ascii_isalnum(c) || absl::StrContains("_@#$~.", c); });
    if ((word_end != rest.end() && *word_end == '=') || rest == ")") return at;
    for (const char* start : {") at ", ") from ", "...)", "<optimized out>"}) {
      if (absl::StartsWith(rest, start)) return at;
    }
  }
  return kNowhere;
}

// What follows the level.
std::optional<Frame> ParseFrame(absl::string_view text) {
  Frame frame;
  if (const std::optional<uint64_t> address = TakeAddress(text)) {
    frame.address = *address;
    if (!absl::ConsumePrefix(&text, "in ")) return std::nullopt;
  }
  if (absl::StartsWith(text, "<signal handler called>")) return Frame{"<signal handler called>"};
  const size_t arguments = FindArguments(text);
  if (arguments == kNowhere) return std::nullopt;
  if (const absl::string_view name = text.substr(0, arguments); name != "??") {
    frame.symbol = std::string(name);
  }
  if (text.back() == ')') return frame;
  // The arguments' values may hold any text, so the place is looked for from the end.
  const size_t at = text.rfind(") at ");
  const size_t from = text.rfind(") from ");
  if (from != kNowhere && (at == kNowhere || at < from)) {
    frame.module = std::string(text.substr(from + sizeof(") from")));
    return frame;
  }
  if (at == kNowhere) return std::nullopt;
  const absl::string_view place = text.substr(at + sizeof(") at"));
  // gdb 10 prints a library with "at" too.
  if (!SetSource(place, frame)) frame.module = std::string(place);
  return frame;
}

Confidence Recognize(const TextLine& previous, const TextLine& line) {
  absl::string_view text = line.text;
  return TakeLevel(text) && (ParseTitle(previous) || ParseFrame(text)) ? Confidence::kLikely
                                                                       : Confidence::kNo;
}

class Reader : public ToolReader {
 public:
  explicit Reader(Samples& samples) : samples_(samples) {}

  void Read(const TextLine& line) override {
    absl::string_view text = WithoutPager(line.text);
    if (text.empty()) return;
    if (const std::optional<int64_t> level = TakeLevel(text)) {
      EndFrame();
      if (stack_ && level == 0 && (!stack_->frames.empty() || stack_->is_damaged)) EndStack();
      if (!stack_) stack_ = Stack{line.number};
      frame_ = std::string(text);
      frame_indent_ = line.indent;
    } else if (Continues(line)) {
      absl::StrAppend(&*frame_, " ", text);
    } else if (std::optional<Stack> next = ParseTitle(line)) {
      EndStack();
      stack_ = std::move(next);
      has_title_ = true;
    } else {
      EndFrame();
    }
  }

  void Finish() override {
    EndStack();
    if (samples_.empty()) samples_.AddThread(lone_frame_);
  }

 private:
  static absl::string_view WithoutPager(absl::string_view text) {
    if (!absl::StartsWith(text, "--")) return text;
    for (const absl::string_view end : {"to quit---", "without paging--"}) {
      if (const size_t at = text.find(end); at != kNowhere) return text.substr(at + end.size());
    }
    return text;
  }

  // A wrapped line is indented by about four blanks, and the variables of `bt full` by eight.
  bool Continues(const TextLine& line) const {
    constexpr size_t kVariableIndent = 8;
    if (!frame_ || frame_->size() > LineReader::kMaxLineSize) return false;
    return absl::StartsWith(line.text, "at ") || absl::StartsWith(line.text, "from ") ||
           absl::EndsWith(*frame_, ",") || absl::EndsWith(*frame_, "(") ||
           (line.indent > frame_indent_ + 1 && line.indent < frame_indent_ + kVariableIndent);
  }

  void EndFrame() {
    if (!frame_) return;
    if (std::optional<Frame> frame = ParseFrame(absl::StrReplaceAll(*frame_, {{" ( ", " ("}}))) {
      stack_->frames.push_back(*std::move(frame));
    } else {
      stack_->is_damaged = true;
    }
    frame_.reset();
  }

  void EndStack() {
    EndFrame();
    // gdb also shows the current frame alone, as when it opens a core file.
    if (!std::exchange(has_title_, false) && stack_ && stack_->frames.size() == 1 &&
        !stack_->is_damaged) {
      lone_frame_ = std::exchange(stack_, std::nullopt);
    }
    samples_.AddThread(stack_);
  }

  Samples& samples_;
  std::optional<Stack> stack_;
  bool has_title_ = false;
  std::optional<std::string> frame_;  // The text of one that may go on.
  size_t frame_indent_ = 0;
  std::optional<Stack> lone_frame_;
};

}  // namespace

const Tool kGdb = {Recognize, Open<Reader>};

}  // namespace profconv::dumps
