#include "base/json/reader.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/base/optimization.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/json/library.h"
#include "base/json/text_source.h"
#include "base/status.h"

namespace profconv::json {
namespace {

// RapidJSON's concept of a stream.
class Stream {
 public:
  using Ch = char;

  explicit Stream(TextSource& source) : source_(&source) { Refill(); }

  char Peek() const { return *at_; }
  char Take() {
    const char byte = *at_;
    if (ABSL_PREDICT_FALSE(++at_ == end_)) Refill();
    return byte;
  }
  size_t Tell() const { return source_->position() - (source_->ended() ? 0 : end_ - at_); }

  // Only for parsing in place.
  static char* PutBegin() { return nullptr; }
  static void Put(char /*byte*/) {}
  static size_t PutEnd(char* /*begin*/) { return 0; }

 private:
  void Refill() {
    const absl::string_view piece = source_->Next();
    at_ = piece.data();
    end_ = at_ + piece.size();
  }

  const char* at_ = nullptr;
  const char* end_ = nullptr;
  TextSource* source_;
};

}  // namespace
}  // namespace profconv::json

// Lets the parser keep the stream in registers during a token.
template <>
struct profconv_rapidjson::StreamTraits<profconv::json::Stream> {
  enum { copyOptimization = 1 };  // NOLINT(readability-identifier-naming)
};

namespace profconv::json {

// RapidJSON's concept of a handler, which follows the document in a pattern.
class Matcher {
 public:
  Matcher(const Pattern& root, const TextSource& source, std::string& problem)
      : next_(&root), source_(source), problem_(problem) {}

  bool is_in_outermost_array() const { return depth_ == 1 && root_is_array_; }

  bool Null() { return Take({}); }
  bool Bool(bool value) { return Take({Scalar::Kind::kBool, value ? 1 : 0}); }
  bool Int(int value) { return Int64(value); }
  bool Uint(unsigned value) { return Int64(value); }
  bool Int64(int64_t value) { return Take({Scalar::Kind::kInteger, value}); }
  bool Uint64(uint64_t value) {
    const auto bits = static_cast<int64_t>(value);
    return Take({bits < 0 ? Scalar::Kind::kUnsigned : Scalar::Kind::kInteger, bits});
  }
  bool Double(double value) { return Take({Scalar::Kind::kReal, 0, value}); }
  bool String(const char* text, size_t size, bool /*copy*/) {
    return Take({Scalar::Kind::kText, 0, 0, {text, size}});
  }
  static bool RawNumber(const char* /*text*/, size_t /*size*/, bool /*copy*/) { return false; }

  bool Key(const char* text, size_t size, bool /*copy*/) {
    if (depth_ > open_.size()) return true;
    const Pattern& object = *open_.back().pattern;
    const absl::string_view key(text, size);
    for (const Pattern::Member& member : object.members_) {
      if (member.key != key) continue;
      next_ = Resolve(member.pattern.get());
      return true;
    }
    next_ = Resolve(object.other_members_.get());
    if (next_ != nullptr) object.other_key_->assign(text, size);
    return true;
  }

  bool StartObject() { return Open(false); }
  bool StartArray() { return Open(true); }
  bool EndObject(size_t /*members*/) { return Close(); }
  bool EndArray(size_t /*items*/) { return Close(); }

 private:
  struct Container {
    const Pattern* pattern;
    const Pattern* items;    // Null in an object.
    const Pattern* lenient;  // The innermost that takes mismatches.
  };

  static const Pattern* Resolve(const Pattern* pattern) {
    return pattern != nullptr && pattern->same_as_ != nullptr ? pattern->same_as_ : pattern;
  }
  static bool WantsObject(const Pattern& pattern) {
    return !pattern.members_.empty() || pattern.other_members_ != nullptr;
  }
  static bool AsksNothing(const Pattern& pattern) {
    return !WantsObject(pattern) && pattern.items_ == nullptr && !pattern.on_scalar_;
  }

  const Pattern* Lenient(const Pattern& pattern) const {
    return pattern.on_mismatch_ ? &pattern : open_.empty() ? nullptr : open_.back().lenient;
  }

  void Mismatch(const Pattern& pattern, absl::string_view what) {
    if (const Pattern* lenient = Lenient(pattern)) return lenient->on_mismatch_();
    if (!problem_.empty()) return;
    problem_ = absl::StrCat("has an unexpected ", what);
    if (!pattern.name_.empty()) absl::StrAppend(&problem_, " in \"", pattern.name_, "\"");
  }

  bool Take(const Scalar& value) {
    if (next_ == nullptr) return true;
    if (source_.ended() && depth_ > 0) return false;  // A number may have lost digits.
    const Pattern& pattern = *next_;
    if (pattern.on_begin_ && !value.is_null()) pattern.on_begin_();
    if (pattern.on_scalar_ ? !pattern.on_scalar_(value)
                           : !value.is_null() && !AsksNothing(pattern)) {
      Mismatch(pattern, value.is_text() ? "text" : "value");
    }
    return problem_.empty();
  }

  bool Open(bool is_array) {
    if (depth_ == 0) root_is_array_ = is_array;
    if (++depth_ > Reader::kMaxDepth) {
      problem_ = absl::StrCat("is nested past the limit of ", Reader::kMaxDepth, " levels");
      return false;
    }
    const Pattern* const pattern = std::exchange(next_, nullptr);
    if (pattern == nullptr) return true;
    if ((is_array ? pattern->items_ != nullptr : WantsObject(*pattern)) || AsksNothing(*pattern)) {
      if (pattern->on_begin_) pattern->on_begin_();
      if (is_array) next_ = Resolve(pattern->items_.get());
      open_.push_back({pattern, next_, Lenient(*pattern)});
    } else {
      Mismatch(*pattern, is_array ? "array" : "object");
    }
    return problem_.empty();
  }

  bool Close() {
    if (depth_-- == open_.size()) {
      if (open_.back().pattern->on_end_) open_.back().pattern->on_end_();
      open_.pop_back();
    }
    next_ = depth_ == open_.size() && depth_ > 0 ? open_.back().items : nullptr;
    return problem_.empty();
  }

  const Pattern* next_;          // For the coming value, which is skipped if this is null.
  std::vector<Container> open_;  // Those that are not skipped.
  size_t depth_ = 0;
  bool root_is_array_ = false;
  const TextSource& source_;
  std::string& problem_;
};

struct Reader::State {
  template <typename From>
  State(From& from, absl::string_view input_name) : name(input_name), source(from) {}

  absl::Status Damaged(size_t byte, absl::string_view why) const {
    if (!source.fault().ok() && source.ended()) return source.fault();
    return absl::DataLossError(source.ended()
                                   ? absl::StrCat(name, ": is cut short at byte ", stream.Tell())
                                   : absl::StrCat(name, ": is damaged at byte ", byte, ": ", why));
  }

  const std::string name;
  TextSource source;
  Stream stream{source};
  std::string problem;
  bool lacks_only_last_bracket = false;
};

Reader::Reader(Input& input) : state_(std::make_unique<State>(input, input.name())) {}
Reader::Reader(absl::string_view text, absl::string_view name)
    : state_(std::make_unique<State>(text, name)) {}
Reader::~Reader() = default;

absl::Status Reader::Read(const Pattern& root) {
  constexpr unsigned kFlags = rapid::kParseIterativeFlag | rapid::kParseStopWhenDoneFlag |
                              rapid::kParseTrailingCommasFlag | rapid::kParseNanAndInfFlag;
  State& state = *state_;
  Matcher matcher(root, state.source, state.problem);
  rapid::ParseResult result;
  try {
    result = rapid::Reader().Parse<kFlags>(state.stream, matcher);
  } catch (const FailedAssertion&) {
    result.Set(rapid::kParseErrorNumberTooBig, state.stream.Tell());
  }
  if (!state.problem.empty()) {
    return BadInput(state.name, state.problem, " at byte ", state.stream.Tell());
  }
  if (!result.IsError()) return absl::OkStatus();
  state.lacks_only_last_bracket =
      state.source.ended() && state.source.fault().ok() && matcher.is_in_outermost_array();
  std::string why(absl::StripSuffix(rapid::GetParseError_En(result.Code()), "."));
  why[0] = absl::ascii_tolower(why[0]);
  return state.Damaged(result.Offset(), why);
}

absl::Status Reader::ReadLast(const Pattern& root) {
  RETURN_IF_ERROR(Read(root));
  if (AtEnd()) return absl::OkStatus();
  return state_->Damaged(state_->stream.Tell(), "text follows the end of the JSON");
}

bool Reader::AtEnd() {
  rapid::SkipWhitespace(state_->stream);
  return state_->source.ended() && state_->source.fault().ok();
}

bool Reader::lacks_only_last_bracket() const { return state_->lacks_only_last_bracket; }

void Reader::Fail(absl::string_view problem) {
  if (state_->problem.empty()) state_->problem = std::string(problem);
}

absl::flat_hash_set<absl::string_view> FindPaths(absl::string_view head,
                                                 std::initializer_list<absl::string_view> paths) {
  absl::flat_hash_set<absl::string_view> found;
  head = absl::StripLeadingAsciiWhitespace(head);
  if (!absl::StartsWith(head, "{") && !absl::StartsWith(head, "[")) return found;
  Pattern root;
  root.OnMismatch([] {});
  for (const absl::string_view path : paths) {
    Pattern* pattern = &root;
    for (const absl::string_view step : absl::StrSplit(path, '/')) {
      pattern = step == "*" ? &pattern->Items() : &(*pattern)[step];
    }
    pattern->OnBegin([&found, path] { found.insert(path); });
  }
  Reader(head, "").Read(root).IgnoreError();  // A head is usually cut.
  return found;
}

}  // namespace profconv::json
