// The maps of bpftrace whose keys have stacks, here @[kstack, ustack, comm] = count():
//
//   @[
//       vfs_read+142
//   ,
//       read+18
//       main+45
//   , shop]: 3

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "converters/stacks/dumps/frames.h"
#include "converters/stacks/dumps/samples.h"
#include "converters/stacks/dumps/tool.h"
#include "profile/builder.h"

namespace profconv::dumps {
namespace {

constexpr size_t kNowhere = absl::string_view::npos;

// Takes "@NAME[", and gives it without the bracket.
std::optional<absl::string_view> TakeMap(absl::string_view& text) {
  absl::ConsumePrefix(&text, "^C");
  const size_t open = absl::StartsWith(text, "@") ? text.find('[') : kNowhere;
  if (open == kNowhere || absl::StrContains(text.substr(0, open), ' ')) return std::nullopt;
  const absl::string_view name = text.substr(0, open);
  text.remove_prefix(open + 1);
  return name;
}

bool OpensStack(absl::string_view keys) { return keys.empty() || keys.back() == ','; }

Confidence Recognize(const TextLine& previous, const TextLine& line) {
  absl::string_view text = previous.text;
  const bool starts = TakeMap(text) && OpensStack(text) && line.text.back() != ',' &&
                      !absl::StartsWith(line.text, "\"");
  return starts ? Confidence::kLikely : Confidence::kNo;
}

class Reader : public ToolReader {
 public:
  explicit Reader(Samples& samples) : samples_(samples) {}

  void Read(const TextLine& line) override {
    absl::string_view text = line.text;
    if (const std::optional<absl::string_view> map = TakeMap(text)) {
      EndUnfinished();
      stack_ = Stack{line.number};
      map_ = std::string(*map);
      second_stack_ = 0;
      ReadKeys(text);
    } else if (!stack_) {
      return;
    } else if (text.front() == ',' || text.front() == ']') {
      if (second_stack_ == 0) second_stack_ = stack_->frames.size();
      ReadKeys(text);
    } else {
      stack_->frames.push_back(ParseTracedFrame(text));
    }
  }

  void Finish() override {
    EndUnfinished();
    for (const auto& [key, count] : without_frames_) {
      if (!maps_with_stacks_.contains(key.first)) continue;
      Stack stack;
      stack.thread.name = key.second;
      samples_.Add(stack, count, key.first);
    }
  }

 private:
  void EndUnfinished() {
    if (stack_ && !stack_->frames.empty()) samples_.Skip(stack_->line_number);
    stack_.reset();
  }

  // Of the keys that are no stacks, the first that is text is taken for the thread's name.
  void ReadKeys(absl::string_view text) {
    const size_t close = text.rfind("]:");
    for (absl::string_view key : absl::StrSplit(text.substr(0, close), ',')) {
      key = absl::StripAsciiWhitespace(key);
      const bool is_number = key.find_first_not_of("-0123456789") == kNowhere;
      if (stack_->thread.name.empty() && !is_number) stack_->thread.name = std::string(key);
    }
    if (close == kNowhere) return;
    int64_t count = 0;
    if (!absl::SimpleAtoi(text.substr(close + 2), &count)) return EndUnfinished();  // A histogram.
    if (stack_->frames.empty()) {
      int64_t& sum = without_frames_[{map_, stack_->thread.name}];
      sum = SaturatingAdd(sum, count);
    } else {
      maps_with_stacks_.insert(map_);
      PutKernelAtLeaf(stack_->frames, second_stack_);
      samples_.Add(*stack_, count, map_);
    }
    stack_.reset();
  }

  Samples& samples_;
  std::optional<Stack> stack_;
  std::string map_;
  size_t second_stack_ = 0;
  absl::flat_hash_set<std::string> maps_with_stacks_;
  // By map and thread. Each is an empty stack, unless its map turns out to have no stacks at all.
  std::map<std::pair<std::string, std::string>, int64_t> without_frames_;
};

}  // namespace

const Tool kBpftrace = {Recognize, Open<Reader>};

}  // namespace profconv::dumps
