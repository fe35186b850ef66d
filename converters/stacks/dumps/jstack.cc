// A JVM's thread dump, from jstack, jcmd, SIGQUIT or ThreadMXBean:
//
//   2024-05-01 12:00:00
//   "main" #1 prio=5 tid=0x00007f52f4011800 nid=0x3964 runnable
//      java.lang.Thread.State: RUNNABLE
//   	at shop.Cart.total(Cart.java:12)
//
// `jcmd Thread.dump_to_file` has `#1 "main"` and may leave out "at". `jstack -F` has
// "Thread 14692: (state = BLOCKED)" and " - shop.Cart.total() @bci=0, line=12".

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "absl/time/civil_time.h"
#include "absl/time/time.h"
#include "converters/stacks/dumps/frames.h"
#include "converters/stacks/dumps/java_frame.h"
#include "converters/stacks/dumps/samples.h"
#include "converters/stacks/dumps/tool.h"

namespace profconv::dumps {
namespace {

constexpr size_t kNowhere = absl::string_view::npos;
constexpr absl::string_view kState = "java.lang.Thread.State: ";

absl::string_view FirstWord(absl::string_view text) {
  return text.substr(0, text.find_first_of(" )"));
}

std::optional<Stack> ParseTitle(const TextLine& line) {
  absl::string_view text = line.text;
  Stack stack = {line.number};
  if (absl::ConsumePrefix(&text, "Thread ")) {
    stack.thread.tid = TakeNumber(text);
    if (!stack.thread.tid || !absl::ConsumePrefix(&text, ": (state = ")) return std::nullopt;
    stack.state = std::string(FirstWord(text));
    return stack;
  }
  if (absl::ConsumePrefix(&text, "#") && !TakeNumber(text)) return std::nullopt;
  if (!absl::ConsumePrefix(&text, "\"")) return std::nullopt;
  // A name may hold quotes, and ThreadMXBean names a lock's owner after it.
  const size_t close = text.substr(0, text.find(" owned by \"")).rfind('"');
  if (close == kNowhere) return std::nullopt;
  stack.thread.name = std::string(text.substr(0, close));
  stack.thread.tid = NumberAfter(text.substr(close), " nid=");
  return stack;
}

std::optional<Frame> ParseFrame(absl::string_view text) {
  const bool is_forced = absl::StartsWith(text, "- ") && absl::StrContains(text, " @bci=");
  const bool has_mark =
      is_forced ? absl::ConsumePrefix(&text, "- ") : absl::ConsumePrefix(&text, "at ");
  const std::optional<NamedFrame> named = ParseJavaFrame(text);
  if (!named || (!has_mark && absl::StrContains(text.substr(0, text.find('(')), ' '))) {
    return std::nullopt;
  }
  Frame frame = {std::string(named->name)};
  frame.is_native = false;
  frame.file = is_forced ? "" : std::string(named->file);
  frame.line = is_forced ? NumberAfter(text, " line=").value_or(0) : named->line;
  return frame;
}

// The text has no time zone, so only the differences mean anything.
std::optional<int64_t> ParseTime(absl::string_view text) {
  absl::CivilSecond time;
  std::string iso(text.substr(0, sizeof("2024-05-01 12:00:00")));
  absl::c_replace(iso, ' ', 'T');
  if (!absl::ascii_isdigit(text.front()) || !absl::ParseCivilTime(iso, &time)) return std::nullopt;
  return absl::ToUnixNanos(absl::FromCivil(time, absl::UTCTimeZone()));
}

Confidence Recognize(const TextLine& previous, const TextLine& line) {
  const bool starts = absl::StartsWith(previous.text, kState) || ParseTitle(previous);
  return starts && ParseFrame(line.text) ? Confidence::kLikely : Confidence::kNo;
}

class Reader : public ToolReader {
 public:
  explicit Reader(Samples& samples) : samples_(samples) {}

  void Read(const TextLine& line) override {
    absl::string_view text = line.text;
    if (std::optional<Stack> next = ParseTitle(line)) {
      Finish();
      next->nanos = nanos_;
      // The report of a deadlock repeats its threads, under `"NAME":`.
      if (!absl::EndsWith(text, "\":")) stack_ = std::move(next);
    } else if (const std::optional<int64_t> nanos = ParseTime(text)) {
      Finish();
      nanos_ = nanos;
    } else if (!stack_) {
      return;
    } else if (absl::ConsumePrefix(&text, kState)) {
      stack_->state = std::string(FirstWord(text));
    } else if (absl::StartsWith(text, "Mounted virtual thread")) {
      carrier_frames_ = static_cast<std::ptrdiff_t>(stack_->frames.size());
    } else if (std::optional<Frame> frame = ParseFrame(text)) {
      stack_->frames.push_back(*std::move(frame));
    } else if (absl::StartsWith(text, "at ")) {
      stack_->is_damaged = true;
    } else if (line.indent == 0 && !absl::StartsWith(text, "- ") &&
               (line.follows_blank || absl::StrContains(text, "Exception"))) {
      Finish();  // The frames of an exception in the same log are not this thread's.
    }
  }

  void Finish() override {
    // A virtual thread's frames follow those of the thread that calls them.
    if (stack_) absl::c_rotate(stack_->frames, stack_->frames.begin() + carrier_frames_);
    carrier_frames_ = 0;
    samples_.AddThread(stack_);
  }

 private:
  Samples& samples_;
  std::optional<Stack> stack_;
  std::ptrdiff_t carrier_frames_ = 0;
  std::optional<int64_t> nanos_;
};

}  // namespace

const Tool kJstack = {Recognize, Open<Reader>};

}  // namespace profconv::dumps
