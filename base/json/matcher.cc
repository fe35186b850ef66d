#include "base/json/matcher.h"

#include <utility>

#include "absl/base/casts.h"
#include "absl/strings/str_cat.h"

namespace profconv::json {

inline const Pattern* Matcher::Resolve(const Pattern* pattern) {
  return pattern != nullptr && pattern->same_as_ != nullptr ? pattern->same_as_ : pattern;
}

inline bool Matcher::WantsObject(const Pattern& pattern) {
  return !pattern.members_.empty() || pattern.other_members_ != nullptr;
}

inline bool Matcher::AsksNothing(const Pattern& pattern) {
  return !WantsObject(pattern) && pattern.items_ == nullptr && !pattern.on_scalar_;
}

inline const Pattern* Matcher::Lenient(const Pattern& pattern) const {
  return pattern.on_mismatch_ ? &pattern : open_.empty() ? nullptr : open_.back().lenient;
}

void Matcher::Mismatch(const Pattern& pattern, absl::string_view what) {
  if (const Pattern* lenient = Lenient(pattern)) return lenient->on_mismatch_();
  if (!problem_.empty()) return;
  problem_ = absl::StrCat("has an unexpected ", what);
  if (!pattern.name_.empty()) absl::StrAppend(&problem_, " in \"", pattern.name_, "\"");
}

inline void Matcher::Key(absl::string_view key) {
  if (depth_ > open_.size()) return;
  const Pattern& object = *open_.back().pattern;
  for (const Pattern::Member& member : object.members_) {
    if (member.key != key) continue;
    next_ = Resolve(member.pattern.get());
    return;
  }
  next_ = Resolve(object.other_members_.get());
  if (next_ != nullptr) object.other_key_->assign(key.data(), key.size());
}

inline void Matcher::Take(const Scalar& value) {
  if (next_ == nullptr) return;
  const Pattern& pattern = *next_;
  if (pattern.on_begin_ && !value.is_null()) pattern.on_begin_();
  if (pattern.on_scalar_ ? !pattern.on_scalar_(value) : !value.is_null() && !AsksNothing(pattern)) {
    Mismatch(pattern, value.is_text() ? "text" : "value");
  }
}

inline void Matcher::Open(bool is_array) {
  if (depth_ == 0) root_is_array_ = is_array;
  if (++depth_ > max_depth_) {
    problem_ = absl::StrCat("is nested past the limit of ", max_depth_, " levels");
    return;
  }
  const Pattern* const pattern = std::exchange(next_, nullptr);
  if (pattern == nullptr) return;
  if ((is_array ? pattern->items_ != nullptr : WantsObject(*pattern)) || AsksNothing(*pattern)) {
    if (pattern->on_begin_) pattern->on_begin_();
    if (is_array) next_ = Resolve(pattern->items_.get());
    open_.push_back({pattern, next_, Lenient(*pattern)});
  } else {
    Mismatch(*pattern, is_array ? "array" : "object");
  }
}

inline void Matcher::Close() {
  if (depth_-- == open_.size()) {
    if (open_.back().pattern->on_end_) open_.back().pattern->on_end_();
    open_.pop_back();
  }
  next_ = depth_ == open_.size() && depth_ > 0 ? open_.back().items : nullptr;
}

bool Matcher::Match(const Tokens& tokens) {
  using Kind = Tokens::Kind;
  const char* text = tokens.text();
  const auto next_text = [&](size_t size) {
    return absl::string_view(std::exchange(text, text + size), size);
  };
  for (const Tokens::Token& token : tokens.list()) {
    if (!problem_.empty()) break;
    byte_of_problem_ = token.byte();
    const int64_t number = token.number;
    switch (token.kind()) {
      case Kind::kNull:
        Take({});
        break;
      case Kind::kBool:
        Take({Scalar::Kind::kBool, number});
        break;
      case Kind::kInteger:
        Take({Scalar::Kind::kInteger, number});
        break;
      case Kind::kUnsigned:
        Take({Scalar::Kind::kUnsigned, number});
        break;
      case Kind::kReal:
        Take({Scalar::Kind::kReal, 0, absl::bit_cast<double>(number)});
        break;
      case Kind::kText:
        Take({Scalar::Kind::kText, 0, 0, next_text(number)});
        break;
      case Kind::kKey:
        Key(next_text(number));
        break;
      case Kind::kObject:
      case Kind::kArray:
        Open(token.kind() == Kind::kArray);
        break;
      case Kind::kEnd:
        Close();
        break;
    }
  }
  return problem_.empty();
}

}  // namespace profconv::json
