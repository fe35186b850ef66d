#include "base/json/pattern.h"

#include <cmath>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace profconv::json {
namespace {

// Abseil's parsers write their result even when they fail.
template <typename T>
bool ParseInteger(absl::string_view text, T& to) {
  T parsed = 0;
  if (!absl::SimpleAtoi(text, &parsed)) return false;
  to = parsed;
  return true;
}

}  // namespace

bool Scalar::Convert(int64_t& to) const {
  if (is_text()) return ParseInteger(text, to);
  if (kind != Kind::kReal || real != std::trunc(real) || std::abs(real) >= 0x1p63) return false;
  to = static_cast<int64_t>(real);
  return true;
}

bool Scalar::Get(uint64_t& to) const {
  if (is_text()) return ParseInteger(text, to);
  if (kind == Kind::kUnsigned || (kind == Kind::kInteger && integer >= 0)) {
    to = static_cast<uint64_t>(integer);
    return true;
  }
  if (kind != Kind::kReal || real != std::trunc(real) || real < 0 || real >= 0x1p64) return false;
  to = static_cast<uint64_t>(real);
  return true;
}

bool Scalar::Get(double& to) const {
  double value = real;
  if (kind == Kind::kNull || kind == Kind::kBool) return false;
  if (kind == Kind::kInteger) value = static_cast<double>(integer);
  if (kind == Kind::kUnsigned) value = static_cast<double>(static_cast<uint64_t>(integer));
  if (is_text() && !absl::SimpleAtod(text, &value)) return false;
  if (!std::isfinite(value)) return false;
  to = value;
  return true;
}

bool Scalar::Get(bool& to) const {
  if (kind != Kind::kBool && kind != Kind::kInteger) return false;
  to = integer != 0;
  return true;
}

bool Scalar::Get(std::string& to) const {
  if (is_text()) {
    to.assign(text.data(), text.size());
  } else if (kind == Kind::kInteger) {
    to = absl::StrCat(integer);
  } else if (kind == Kind::kUnsigned) {
    to = absl::StrCat(static_cast<uint64_t>(integer));
  } else {
    return false;
  }
  return true;
}

Pattern& Pattern::operator[](absl::string_view key) {
  for (const Member& member : members_) {
    if (member.key == key) return *member.pattern;
  }
  members_.push_back({std::string(key), std::make_unique<Pattern>()});
  members_.back().pattern->name_ = std::string(key);
  return *members_.back().pattern;
}

Pattern& Pattern::OtherMembers(std::string& key) {
  if (other_members_ == nullptr) other_members_ = std::make_unique<Pattern>();
  other_members_->name_ = name_;
  other_key_ = &key;
  return *other_members_;
}

Pattern& Pattern::Items() {
  if (items_ == nullptr) items_ = std::make_unique<Pattern>();
  items_->name_ = name_;
  return *items_;
}

Pattern& Pattern::OnScalar(std::function<bool(const Scalar&)> take) {
  on_scalar_ = std::move(take);
  return *this;
}

Pattern& Pattern::OnBegin(std::function<void()> call) {
  on_begin_ = std::move(call);
  return *this;
}

Pattern& Pattern::OnEnd(std::function<void()> call) {
  on_end_ = std::move(call);
  return *this;
}

Pattern& Pattern::OnMismatch(std::function<void()> call) {
  on_mismatch_ = std::move(call);
  return *this;
}

}  // namespace profconv::json
