#include "base/json/reader.h"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <optional>
#include <utility>

#include "absl/base/casts.h"
#include "absl/base/optimization.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/concurrency/ordered_pipeline.h"
#include "base/json/library.h"
#include "base/json/matcher.h"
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
  size_t Tell() const { return end_position_ - (end_ - at_); }
  bool ended() const { return source_->ended(); }

  // Only for parsing in place.
  static char* PutBegin() { return nullptr; }
  static void Put(char /*byte*/) {}
  static size_t PutEnd(char* /*begin*/) { return 0; }

 private:
  void Refill() {
    const absl::string_view piece = source_->Next();
    at_ = piece.data();
    end_ = at_ + piece.size();
    end_position_ = source_->position() + (ended() ? piece.size() : 0);
  }

  const char* at_ = nullptr;
  const char* end_ = nullptr;
  uint64_t end_position_ = 0;
  TextSource* source_;
};

}  // namespace
}  // namespace profconv::json

// Lets the parser keep the stream in registers during a token.
template <>
struct profconv_rapidjson::StreamTraits<profconv::json::Stream> {
  enum { copyOptimization = 1 };  // NOLINT(readability-identifier-naming)
};

// Called before every token, where there mostly is nothing to skip, and no copy is worth making.
template <>
inline void profconv_rapidjson::SkipWhitespace(profconv::json::Stream& is) {
  for (char c = is.Peek(); c == ' ' || c == '\n' || c == '\r' || c == '\t'; c = is.Peek())
    is.Take();
}

namespace profconv::json {
namespace {

class MatchJob : public OrderedPipeline::Job {
 public:
  MatchJob(Tokens tokens, Matcher& matcher, std::atomic<bool>& has_failed)
      : tokens_(std::move(tokens)), matcher_(matcher), has_failed_(has_failed) {}

  void Run(int /*worker*/) override {}
  void Commit() override {
    if (!matcher_.Match(tokens_)) has_failed_ = true;
  }

 private:
  Tokens tokens_;
  Matcher& matcher_;
  std::atomic<bool>& has_failed_;
};

// RapidJSON's concept of a handler. Parsing takes about as long as what patterns do, so this hands
// the tokens to another thread.
class TokenCollector {
 public:
  TokenCollector(const Stream& stream, OrderedPipeline& pipeline, Matcher& matcher)
      : stream_(stream), pipeline_(pipeline), matcher_(matcher) {}
  ~TokenCollector() { pipeline_.Wait(); }

  bool Null() { return AddScalar(Kind::kNull, 0); }
  bool Bool(bool value) { return AddScalar(Kind::kBool, value ? 1 : 0); }
  bool Int(int value) { return Int64(value); }
  bool Uint(unsigned value) { return Int64(value); }
  bool Int64(int64_t value) { return AddScalar(Kind::kInteger, value); }
  bool Uint64(uint64_t value) {
    const auto bits = static_cast<int64_t>(value);
    return AddScalar(bits < 0 ? Kind::kUnsigned : Kind::kInteger, bits);
  }
  bool Double(double value) { return AddScalar(Kind::kReal, absl::bit_cast<int64_t>(value)); }
  static bool RawNumber(const char* /*text*/, size_t /*size*/, bool /*copy*/) { return false; }

  bool String(const char* text, size_t size, bool /*copy*/) {
    return AddScalar(Kind::kText, Keep(text, size));
  }
  bool Key(const char* text, size_t size, bool /*copy*/) {
    return Add(Kind::kKey, Keep(text, size));
  }

  bool StartObject() { return Add(Kind::kObject, 0); }
  bool StartArray() { return Add(Kind::kArray, 0); }
  bool EndObject(size_t /*members*/) { return Add(Kind::kEnd, 0); }
  bool EndArray(size_t /*items*/) { return Add(Kind::kEnd, 0); }

  // Gives false once the matcher is known to have failed.
  [[gnu::noinline]] bool Flush() {
    pipeline_.Submit(std::make_unique<MatchJob>(std::exchange(tokens_, {}), matcher_, has_failed_));
    has_flushed_ = true;
    return !has_failed_;
  }

 private:
  using Kind = Tokens::Kind;

  int64_t Keep(const char* text, size_t size) {
    tokens_.AddText(text, size);
    return static_cast<int64_t>(size);
  }

  bool AddScalar(Kind kind, int64_t number) {
    // A number at the end may have lost digits, unless it is the whole document.
    if (ABSL_PREDICT_FALSE(stream_.ended()) && (has_flushed_ || !tokens_.list().empty()))
      return false;
    return Add(kind, number);
  }

  [[gnu::always_inline]] bool Add(Kind kind, int64_t number) {
    tokens_.Add(kind, stream_.Tell(), number);
    return !tokens_.is_full() || Flush();
  }

  const Stream& stream_;  // The parser works on a copy, so this is at the start of the token.
  OrderedPipeline& pipeline_;
  Matcher& matcher_;
  Tokens tokens_;
  bool has_flushed_ = false;
  std::atomic<bool> has_failed_ = false;
};

}  // namespace

struct Reader::State {
  template <typename From>
  State(From& from, absl::string_view input_name, int threads)
      : name(input_name), source(from), pipeline(std::min(2, ThreadCount(threads))) {}

  absl::Status Damaged(size_t byte, absl::string_view why) const {
    if (!source.fault().ok() && source.ended()) return source.fault();
    return absl::DataLossError(source.ended()
                                   ? absl::StrCat(name, ": is cut short at byte ", stream.Tell())
                                   : absl::StrCat(name, ": is damaged at byte ", byte, ": ", why));
  }

  const std::string name;
  TextSource source;
  Stream stream{source};
  std::optional<Matcher> matcher;
  bool lacks_only_last_bracket = false;
  OrderedPipeline pipeline;
};

Reader::Reader(Input& input, int threads)
    : state_(std::make_unique<State>(input, input.name(), threads)) {}
Reader::Reader(absl::string_view text, absl::string_view name)
    : state_(std::make_unique<State>(text, name, 1)) {}
Reader::~Reader() = default;

absl::Status Reader::Read(const Pattern& root) {
  constexpr unsigned kFlags = rapid::kParseIterativeFlag | rapid::kParseStopWhenDoneFlag |
                              rapid::kParseTrailingCommasFlag | rapid::kParseNanAndInfFlag;
  State& state = *state_;
  Matcher& matcher = state.matcher.emplace(root, kMaxDepth);
  rapid::ParseResult result;
  {
    TokenCollector collector(state.stream, state.pipeline, matcher);
    try {
      result = rapid::Reader().Parse<kFlags>(state.stream, collector);
    } catch (const FailedAssertion&) {
      result.Set(rapid::kParseErrorNumberTooBig, state.stream.Tell());
    }
    collector.Flush();
  }
  if (!matcher.problem().empty()) {
    return BadInput(state.name, matcher.problem(), " at byte ", matcher.byte_of_problem());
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

void Reader::Fail(absl::string_view problem) { state_->matcher->Fail(problem); }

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
