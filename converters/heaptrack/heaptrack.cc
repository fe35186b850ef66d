// A line is a letter and fields, and all numbers are hexadecimal. Each thing is defined before its
// use, and gets the next number of its table:
//
//   v VERSION FORMAT                          X COMMAND         c MILLISECONDS
//   s [LENGTH] TEXT                           a string, from 1; the length from format 3 on
//   i ADDRESS MODULE [FUNCTION FILE LINE]...  a place, from 1; its innermost function first
//   t PLACE CALLER                            a stack, from 1
//   a SIZE STACK                              a kind of allocation, from 0
//   + KIND    - KIND                          one allocation, one release

#include "converters/heaptrack/heaptrack.h"

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/concurrency/ordered_pipeline.h"
#include "base/containers/chunked_list.h"
#include "base/status.h"
#include "base/text.h"
#include "converters/heaptrack/entries.h"
#include "converters/heaptrack/heap.h"
#include "converters/named_code/lines.h"
#include "converters/named_code/named_code.h"
#include "profile/named_builder.h"
#include "profile/units.h"

namespace profconv {
namespace heaptrack {
namespace {

constexpr uint64_t kNewestFormat = 3;
constexpr int kMaxLinesBeforeVersion = 8;  // A title, or blank lines.
constexpr size_t kMaxStringSize = size_t{64} << 10;

// The format's number, if this is the line "v VERSION [FORMAT]".
std::optional<uint64_t> FormatOf(absl::string_view line) {
  if (!absl::StartsWith(line, "v")) return std::nullopt;
  Fields fields(line);
  const uint64_t version = fields.Number();
  const uint64_t format = fields.empty() ? (version == 0x10200 ? 1 : 0) : fields.Number();
  // A byte each for the major, minor and patch numbers. That tells it from a folded stack "v 12".
  if (!fields.ended_well() || version < 0x10000 || version > 0xffffff) return std::nullopt;
  return format;
}

class Reader {
 public:
  Reader(Input& input, Diagnostics& diagnostics, const ReadOptions& options)
      : input_(input),
        diagnostics_(diagnostics),
        options_(options),
        lines_(input),
        heap_(builder_, options.timeline) {
    stacks_.Add({});
  }

  absl::StatusOr<Profile> Read() && {
    RETURN_IF_ERROR(ReadVersion());
    RETURN_IF_ERROR(ReadLines());
    RETURN_IF_ERROR(lines_.Finish(diagnostics_));
    if (strays_ > 0) {
      diagnostics_.Warning(absl::StrCat(input_.name(), ": left out ", Count(strays_, "release"),
                                        " of memory that was not allocated"));
    }
    stacks_ = {};
    heap_.Finish();
    ASSIGN_OR_RETURN(Profile profile, FinishProfile(builder_, input_.name()));
    NameProgram(profile, command_, options_.keep_arguments);
    if (was_attached_) {
      constexpr absl::string_view kFact = "what was allocated before heaptrack attached is missing";
      profile.AddComment(kFact);
      diagnostics_.Note(absl::StrCat(input_.name(), ": ", kFact));
    }
    return profile;
  }

 private:
  struct Place {
    LocationId location = 0;
    bool is_allocator = false;
  };
  struct Stack {
    StackId whole = kEmptyStack;
    StackId allocating = kEmptyStack;  // Without operator new, as heaptrack leaves out malloc.
  };

  class BlockJob : public OrderedPipeline::Job {
   public:
    BlockJob(std::string block, Reader& reader) : block_(std::move(block)), reader_(reader) {}

    void Run(int /*worker*/) override { entries_ = ReadEntries(block_); }
    void Commit() override { reader_.AddEntries(entries_, block_); }

   private:
    std::string block_;
    std::vector<Entry> entries_;
    Reader& reader_;
  };

  absl::Status ReadVersion() {
    absl::string_view line;
    for (int i = 0; i <= kMaxLinesBeforeVersion && lines_.Next(line); ++i) {
      const std::optional<uint64_t> format = FormatOf(line);
      if (!format) continue;
      format_ = *format;
      if (format_ >= 1 && format_ <= kNewestFormat) return absl::OkStatus();
      return BadInput(input_.name(), "has heaptrack's format ", format_, "; only 1 to ",
                      kNewestFormat, " are supported");
    }
    RETURN_IF_ERROR(lines_.status());
    return NotThisFormat(input_, "a heaptrack recording");
  }

  // One thread unpacks, any reads the numbers, and one at a time follows the heap.
  absl::Status ReadLines() {
    constexpr size_t kBlockSize = size_t{256} << 10;
    OrderedPipeline pipeline(options_.threads);
    std::string block;
    const auto submit = [&] {
      pipeline.Submit(std::make_unique<BlockJob>(std::exchange(block, {}), *this));
    };
    absl::string_view more;
    absl::string_view unended;
    while (!has_failed_ && lines_.NextBlock(more)) {
      if (!lines_.has_line_end()) {
        unended = Lines::TakeLine(more);
        break;
      }
      block.append(more.data(), more.size());
      if (block.size() >= kBlockSize) submit();
    }
    submit();
    pipeline.Wait();
    lines_.CountLines(line_count_);
    if (has_failed_) return Refusal(bad_letter_);
    if (!unended.empty() && unended[0] != '#' && unended[0] != 'R') {
      lines_.CountLines(1);
      diagnostics_.Warning(lines_.Error("is cut short; left out this line").message());
    }
    return absl::OkStatus();
  }

  void AddEntries(absl::Span<const Entry> entries, absl::string_view block) {
    if (has_failed_) return;
    constexpr size_t kLookAhead = 16;
    for (size_t i = 0; i < entries.size(); ++i) {
      if (i + kLookAhead < entries.size()) heap_.PrefetchKind(entries[i + kLookAhead].first);
      const Entry& entry = entries[i];
      const absl::string_view line =
          entry.letter == Entry::kOther ? block.substr(entry.first, entry.second) : "";
      if ((line.empty() ? AddNumbers(entry) : AddLine(line)) || is_in_command_) continue;
      line_count_ += i + 1;
      bad_letter_ = line.empty() ? entry.letter : line[0];
      has_failed_ = true;
      return;
    }
    line_count_ += entries.size();
  }

  bool AddNumbers(const Entry& entry) {
    switch (entry.letter) {
      case '+':
        if (entry.first >= heap_.kinds()) return false;
        heap_.Allocate(entry.first);
        break;
      case '-':
        if (entry.first >= heap_.kinds()) return false;
        if (!heap_.Release(entry.first)) ++strays_;
        break;
      case 'a':
        if (entry.first >= INT64_MAX || entry.second >= stacks_.size()) return false;
        heap_.AddKind(static_cast<int64_t>(entry.first), stacks_[entry.second].allocating);
        break;
      case 't':
        if (entry.first >= places_.size() || entry.second >= stacks_.size()) return false;
        AddStack(entry.first, stacks_[entry.second]);
        break;
      default:
        break;
    }
    return true;
  }

  bool AddLine(absl::string_view line) {
    Fields fields(line);
    switch (line[0]) {
      case 'i':
        AddPlace(fields);
        break;
      case 's':
        if (format_ >= 3) fields.Number();
        if (!fields.ok() || (is_in_command_ && fields.Rest().size() + 1 >= line.size()))
          return false;
        is_in_command_ = false;
        strings_.emplace_back(fields.Rest().substr(0, kMaxStringSize));
        return true;
      case 'c':
        heap_.SetTime(SaturatingMultiply(static_cast<int64_t>(fields.Index(INT64_MAX)), 1'000'000));
        break;
      case 'X':
        if (command_.empty()) command_ = std::string(fields.Rest());
        is_in_command_ = strings_.size() == 1;
        return true;
      case 'A':
        was_attached_ |= fields.empty();
        break;
      case 'I':
        fields.Number();
        fields.Number();
        is_in_command_ &= !fields.ended_well();
        break;
      default:
        return absl::StrContains("#RS", line[0]);
    }
    return fields.ended_well();
  }

  void AddStack(size_t place, Stack caller) {
    const StackId stack =
        place == 0 ? caller.whole : builder_.AddStack(caller.whole, places_[place].location);
    stacks_.Add({stack, places_[place].is_allocator ? caller.allocating : stack});
  }

  void AddPlace(Fields& fields) {
    const auto string = [&]() -> absl::string_view {
      return strings_[fields.Index(strings_.size())];
    };
    const uint64_t address = fields.Number();
    const absl::string_view module = string();
    symbols_.clear();
    while (!fields.empty()) {
      NamedFrame& symbol = symbols_.emplace_back(NamedFrame{string()});
      if (fields.empty()) break;
      symbol.file = string();
      symbol.line = static_cast<int64_t>(fields.Number() & INT32_MAX);
    }
    if (!fields.ok()) return;
    const absl::string_view outermost = symbols_.empty() ? "" : symbols_.back().name;
    places_.push_back(
        {AddNamedCode(builder_, symbols_, AddUnplacedModule(builder_, module), address),
         absl::StartsWith(outermost, "operator new(") ||
             absl::StartsWith(outermost, "operator new[](")});
  }

  absl::Status Refusal(char letter) const {
    if (letter == 'x' || letter == 'm') {
      return BadInput(input_.name(),
                      "is a raw heaptrack recording, which has no names; pass it through "
                      "heaptrack_interpret first");
    }
    if (letter == 'v') return lines_.Error("a second recording starts here; convert each alone");
    return lines_.Error("the line is damaged, or uses a number that no earlier line defines");
  }

  Input& input_;
  Diagnostics& diagnostics_;
  const ReadOptions& options_;
  Lines lines_;
  NamedBuilder builder_;
  Heap heap_;

  // The number 0 stands for none.
  std::vector<std::string> strings_ = {""};
  std::vector<Place> places_ = {Place()};
  ChunkedList<Stack> stacks_;

  uint64_t format_ = 0;
  std::string command_;
  // An argument may hold line ends, so anything can follow X until the line I or a string.
  bool is_in_command_ = false;
  bool was_attached_ = false;
  uint64_t strays_ = 0;
  size_t line_count_ = 0;  // After the version, up to and with a bad one.
  char bad_letter_ = 0;
  std::atomic<bool> has_failed_ = false;
  std::vector<NamedFrame> symbols_;  // Scratch, kept for its memory.
};

}  // namespace
}  // namespace heaptrack

Confidence ProbeHeaptrack(const Preview& input) {
  int count = 0;
  for (absl::string_view line : absl::StrSplit(input.head, '\n', absl::SkipWhitespace())) {
    const std::optional<uint64_t> format = heaptrack::FormatOf(absl::StripAsciiWhitespace(line));
    if (format) return *format > 0 && *format < 16 ? Confidence::kCertain : Confidence::kNo;
    if (++count > heaptrack::kMaxLinesBeforeVersion) break;
  }
  return Confidence::kNo;
}

absl::StatusOr<Profile> ConvertHeaptrack(Input& input, Diagnostics& diagnostics,
                                         const ReadOptions& options) {
  return heaptrack::Reader(input, diagnostics, options).Read();
}

}  // namespace profconv
