// Go's tracebacks, from a crash, SIGQUIT, runtime.Stack or the goroutine page with debug=2:
//
//   goroutine 7 [chan receive, 2 minutes]:
//   main.(*Cart).wait(0xc000012345, {0x1, 0x2})
//   	/src/cart.go:12 +0x1d
//   created by main.main in goroutine 1
//   	/src/main.go:7 +0x25

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "converters/stacks/dumps/frames.h"
#include "converters/stacks/dumps/samples.h"
#include "converters/stacks/dumps/tool.h"

namespace profconv::dumps {
namespace {

std::optional<Stack> ParseTitle(const TextLine& line) {
  absl::string_view text = line.text;
  if (!absl::ConsumePrefix(&text, "goroutine ") || !TakeNumber(text)) return std::nullopt;
  const size_t open = text.find('[');
  if (open == absl::string_view::npos || !absl::EndsWith(text, ":")) return std::nullopt;
  text.remove_prefix(open + 1);
  Stack stack = {line.number};
  stack.state =
      std::string(text.substr(0, std::min(text.find_first_of(",]"), text.find(" labels:"))));
  return stack;
}

bool IsCall(absl::string_view text) {
  const size_t open = text.rfind('(');
  return open != absl::string_view::npos && open > 0 && text.back() == ')' &&
         !absl::StrContains(text.substr(0, open), ' ');
}

Confidence Recognize(const TextLine& previous, const TextLine& line) {
  return ParseTitle(previous) && IsCall(line.text) ? Confidence::kLikely : Confidence::kNo;
}

class Reader : public ToolReader {
 public:
  explicit Reader(Samples& samples) : samples_(samples) {}

  void Read(const TextLine& line) override {
    const absl::string_view text = line.text;
    if (std::optional<Stack> next = ParseTitle(line)) {
      Finish();
      stack_ = std::move(next);
    } else if (!stack_) {
      return;
    } else if (lacks_source_) {
      ReadSource(text);
    } else if (IsCall(text)) {
      AddFrame(text.substr(0, text.rfind('(')));
      lacks_source_ = true;
    } else if (text == "non-Go function") {
      AddFrame("[non-Go function]");
      lacks_source_ = true;
    } else if (absl::StartsWith(text, "...")) {
      AddFrame("[elided frames]");
    } else if (absl::StartsWith(text, "created by ") || absl::EndsWith(text, ":") ||
               line.follows_blank) {
      Finish();  // A creator is no caller, and neither is "runtime stack:".
    }
  }

  void Finish() override {
    if (std::exchange(lacks_source_, false)) stack_->is_damaged = true;
    samples_.AddThread(stack_);
  }

 private:
  void AddFrame(absl::string_view name) {
    stack_->frames.push_back({std::string(name)});
    stack_->frames.back().is_native = false;
  }

  // "FILE:LINE +0x1d fp=0x... sp=0x... pc=0x...".
  void ReadSource(absl::string_view text) {
    lacks_source_ = false;
    if (absl::StartsWith(text, "pc=")) return;
    text = text.substr(0, std::min({text.find(" +0x"), text.find(" fp="), text.find(" pc=")}));
    if (!SetSource(text, stack_->frames.back())) stack_->is_damaged = true;
  }

  Samples& samples_;
  std::optional<Stack> stack_;
  bool lacks_source_ = false;  // The last frame's second line is still to come.
};

}  // namespace

const Tool kGo = {Recognize, Open<Reader>};

}  // namespace profconv::dumps
