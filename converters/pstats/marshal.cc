#include "converters/pstats/marshal.h"

#include <cstdlib>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace profconv::pstats {
namespace {

constexpr int kMaxDepth = 8;  // Statistics reach 5.

Value Integer(int64_t number) { return {Value::kInteger, 0, number, static_cast<double>(number)}; }

}  // namespace

absl::Status Marshal::Read(Value& value) {
  referable_.clear();
  interned_.clear();
  value = ReadValue(0);
  if (reader_.ok()) return absl::OkStatus();
  return absl::InvalidArgumentError(fault_ == SIZE_MAX
                                        ? absl::StrCat("is cut short at byte ", size_)
                                        : absl::StrCat("is damaged before byte ", fault_));
}

Value Marshal::Fail() {
  if (reader_.ok()) fault_ = reader_.position();
  reader_.Skip(UINT64_MAX);
  return {};
}

Value Marshal::ReadValue(int depth) {
  const uint8_t type = reader_.U8();
  // A container takes its number before its items do.
  const size_t number = referable_.size();
  if ((type & kReferableFlag) != 0) referable_.emplace_back();
  const Value value = ReadPayload(static_cast<char>(type & ~kReferableFlag), depth);
  if ((type & kReferableFlag) != 0) referable_[number] = value;
  return value;
}

Value Marshal::ReadPayload(char type, int depth) {
  switch (type) {
    case '{':
      return ReadItems(Value::kDictionary, UINT64_MAX, depth);
    case '(':
    case '[':
      return ReadItems(Value::kTuple, reader_.U32(), depth);
    case ')':
      return ReadItems(Value::kTuple, reader_.U8(), depth);
    case 'i':
      return Integer(static_cast<int32_t>(reader_.U32()));
    case 'I':
      return Integer(static_cast<int64_t>(reader_.U64()));
    case 'l':
      return ReadLong();
    case 'g':
      return {Value::kReal, 0, 0, reader_.Double()};
    case 'f': {
      Value value = {Value::kReal};
      return absl::SimpleAtod(reader_.Bytes(reader_.U8()), &value.real) ? value : Fail();
    }
    case 's':
    case 'u':
    case 'a':
    case 'A':
      return ReadText(reader_.U32());
    case 't':
      return interned_.emplace_back(ReadText(reader_.U32()));
    case 'z':
    case 'Z':
      return ReadText(reader_.U8());
    case 'r':
      return Pick(referable_);
    case 'R':
      return Pick(interned_);
    case 'N':
    case 'T':
    case 'F':
      return {};
    default:
      return Fail();
  }
}

Value Marshal::ReadItems(Value::Kind kind, uint64_t count, int depth) {
  if (depth > kMaxDepth) return Fail();
  const size_t first = open_items_.size();
  for (uint64_t at = 0; at < count && reader_.ok(); ++at) {
    if (kind == Value::kDictionary && at % 2 == 0 && absl::StartsWith(reader_.rest(), "0")) {
      reader_.Skip(1);
      break;
    }
    const Value item = ReadValue(depth + 1);
    open_items_.push_back(item);
  }
  const Value value = {kind, static_cast<uint32_t>(open_items_.size() - first),
                       static_cast<int64_t>(items_.size())};
  items_.insert(items_.end(), open_items_.begin() + first, open_items_.end());
  open_items_.resize(first);
  return value;
}

Value Marshal::ReadText(size_t size) {
  const auto [entry, is_new] = text_numbers_.try_emplace(reader_.Bytes(size), texts_.size());
  if (is_new) texts_.push_back(entry->first);
  return {Value::kText, 0, entry->second};
}

// A count, whose sign is the number's, and digits of 15 bits, the lowest first.
Value Marshal::ReadLong() {
  const int64_t count = static_cast<int32_t>(reader_.U32());
  if (std::abs(count) > 4) return Fail();
  int64_t number = 0;
  for (int at = 0; at < std::abs(count); ++at) number |= int64_t{reader_.U16() & 0x7fff} << 15 * at;
  return Integer(count < 0 ? -number : number);
}

Value Marshal::Pick(const std::vector<Value>& values) {
  const uint32_t number = reader_.U32();
  return number < values.size() ? values[number] : Fail();
}

}  // namespace profconv::pstats
