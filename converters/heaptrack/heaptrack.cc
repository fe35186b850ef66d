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

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "base/text.h"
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

// The fields after a line's letter. A bad one reads as 0, and leaves this not ok().
class Fields {
 public:
  explicit Fields(absl::string_view line) : at_(line.data() + 1), end_(line.data() + line.size()) {}

  bool ok() const { return ok_; }
  bool empty() const { return at_ == end_; }
  bool ended_well() const { return ok_ && empty(); }

  uint64_t Number() {
    const char* const blanks = at_;
    while (at_ != end_ && (*at_ == ' ' || *at_ == '\t')) ++at_;
    const char* const digits = at_;
    uint64_t number = 0;
    for (; at_ != end_ && absl::ascii_isxdigit(*at_); ++at_) {
      number = number << 4 | static_cast<unsigned>((*at_ & 15) + 9 * (*at_ >> 6));
    }
    return digits != blanks && at_ != digits && at_ - digits <= 16 ? number : Fail();
  }

  // Of one of `count` things.
  size_t Index(size_t count) {
    const uint64_t index = Number();
    return index < count ? index : Fail();
  }

  absl::string_view Rest() const {
    return absl::StripLeadingAsciiWhitespace({at_, static_cast<size_t>(end_ - at_)});
  }

 private:
  uint64_t Fail() {
    ok_ = false;
    at_ = end_;
    return 0;
  }

  const char* at_;
  const char* end_;
  bool ok_ = true;
};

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
        heap_(builder_, options.timeline) {}

  absl::StatusOr<Profile> Read() && {
    RETURN_IF_ERROR(ReadVersion());
    for (absl::string_view line; lines_.Next(line);) {
      if (!lines_.has_line_end() && line[0] != '#' && line[0] != 'R') {
        diagnostics_.Warning(lines_.Error("is cut short; left out this line").message());
      } else if (!AddLine(line) && !is_in_command_) {
        return Refusal(line[0]);
      }
    }
    RETURN_IF_ERROR(lines_.Finish(diagnostics_));
    if (strays_ > 0) {
      diagnostics_.Warning(absl::StrCat(input_.name(), ": left out ", Count(strays_, "release"),
                                        " of memory that was not allocated"));
    }
    stacks_ = std::vector<Stack>();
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

  bool AddLine(absl::string_view line) {
    Fields fields(line);
    switch (line[0]) {
      case '+':
      case '-': {
        const size_t kind = fields.Index(heap_.kinds());
        if (!fields.ended_well()) return false;
        if (line[0] == '+') {
          heap_.Allocate(kind);
        } else if (!heap_.Release(kind)) {
          ++strays_;
        }
        return true;
      }
      case 'a': {
        const uint64_t size = fields.Index(INT64_MAX);
        const StackId stack = stacks_[fields.Index(stacks_.size())].allocating;
        if (fields.ended_well()) heap_.AddKind(static_cast<int64_t>(size), stack);
        break;
      }
      case 't':
        AddStack(fields);
        break;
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

  void AddStack(Fields& fields) {
    const size_t place = fields.Index(places_.size());
    const Stack caller = stacks_[fields.Index(stacks_.size())];
    if (!fields.ended_well()) return;
    const StackId stack =
        place == 0 ? caller.whole : builder_.AddStack(caller.whole, places_[place].location);
    stacks_.push_back({stack, places_[place].is_allocator ? caller.allocating : stack});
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
  std::vector<Stack> stacks_ = {Stack()};

  uint64_t format_ = 0;
  std::string command_;
  // An argument may hold line ends, so anything can follow X until the line I or a string.
  bool is_in_command_ = false;
  bool was_attached_ = false;
  uint64_t strays_ = 0;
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
