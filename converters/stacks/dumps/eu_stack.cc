// The stacks of elfutils' eu-stack, here with --activation, --module and --source:
//
//   PID 4100 - process
//   TID 4102:
//   #0  0x00007f1c2e0a1d1d     read - /lib/libc.so.6
//   #1  0x0000000000401196 - 1 take - /bin/shop
//       /src/shop.c:12:3
//
// coredumpctl has "Stack trace of thread 4102:" and "#1  0x0000000000401196 take (shop + 0x1196)".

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

constexpr size_t kNowhere = absl::string_view::npos;

std::optional<int64_t> ParseTitle(absl::string_view text) {
  if (!absl::ConsumePrefix(&text, "TID ") &&
      !absl::ConsumePrefix(&text, "Stack trace of thread ")) {
    return std::nullopt;
  }
  const std::optional<int64_t> tid = TakeNumber(text);
  return text == ":" ? tid : std::nullopt;
}

std::optional<Frame> ParseFrame(absl::string_view text) {
  if (!absl::ConsumePrefix(&text, "#") || !TakeNumber(text)) return std::nullopt;
  const std::optional<uint64_t> address = TakeAddress(text);
  if (!address) return std::nullopt;
  Frame frame;
  frame.address = *address;
  if (text == "- 1" || absl::StartsWith(text, "- 1 ")) text.remove_prefix(3);
  const size_t offset = text.rfind(" + 0x");
  const size_t open = offset == kNowhere ? kNowhere : text.rfind('(', offset);
  if (const size_t dash = text.rfind("- ");
      dash != kNowhere && (dash == 0 || text[dash - 1] == ' ')) {
    frame.module = std::string(text.substr(dash + 2));
    text = text.substr(0, dash);
  } else if (open != kNowhere) {
    frame.module = std::string(text.substr(open + 1, offset - open - 1));
    text = text.substr(0, open);
  }
  text = absl::StripAsciiWhitespace(text);
  if (text != "n/a") frame.symbol = std::string(text);
  if (frame.module == "n/a") frame.module.clear();
  return frame;
}

Confidence Recognize(const TextLine& previous, const TextLine& line) {
  return ParseTitle(previous.text) && ParseFrame(line.text) ? Confidence::kLikely : Confidence::kNo;
}

class Reader : public ToolReader {
 public:
  explicit Reader(Samples& samples) : samples_(samples) {}

  void Read(const TextLine& line) override {
    absl::string_view text = line.text;
    if (const std::optional<int64_t> tid = ParseTitle(text)) {
      Finish();
      stack_ = Stack{line.number, {}, {pid_, tid}};
    } else if (absl::ConsumePrefix(&text, "PID ") || absl::ConsumePrefix(&text, "PID: ")) {
      Finish();
      pid_ = TakeNumber(text);
    } else if (!stack_) {
      return;
    } else if (std::optional<Frame> frame = ParseFrame(text)) {
      stack_->frames.push_back(*std::move(frame));
    } else if (text.size() > 1 && text[0] == '#' && absl::ascii_isdigit(text[1])) {
      stack_->is_damaged = true;
    } else if (!stack_->frames.empty() && stack_->frames.back().file.empty() &&
               !absl::StrContains(text, ": ") && (line.indent > 0 || !line.follows_blank)) {
      SetSource(text, stack_->frames.back());
    }
  }

  void Finish() override { samples_.AddThread(stack_); }

 private:
  Samples& samples_;
  std::optional<int64_t> pid_;
  std::optional<Stack> stack_;
};

}  // namespace

const Tool kEuStack = {Recognize, Open<Reader>};

}  // namespace profconv::dumps
