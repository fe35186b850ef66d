#ifndef PROFCONV_BASE_JSON_PATTERN_H_
#define PROFCONV_BASE_JSON_PATTERN_H_

// What a reader wants of a JSON document: a tree that mirrors the document's, with variables and
// functions at its nodes. json::Reader fills and calls them as the text streams by, in the text's
// order, and skips whatever the tree does not mention.
//
//   Node node;
//   json::Pattern root;
//   json::Pattern& item = root["nodes"].Items();
//   item["id"].Into(node.id);
//   item["children"].AppendTo(node.children);
//   item.OnEnd([&] { nodes.push_back(std::exchange(node, {})); });
//   RETURN_IF_ERROR(json::Reader(input).Read(root));

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/string_view.h"

namespace profconv::json {

// A value that is neither an object nor an array.
struct Scalar {
  enum class Kind : uint8_t { kNull, kBool, kInteger, kUnsigned, kReal, kText };

  bool is_null() const { return kind == Kind::kNull; }
  bool is_text() const { return kind == Kind::kText; }

  // Each gives false, and leaves `to` alone, if the value is not of that type or does not fit.
  // A number may be in quotes, as protobuf's JSON has it, and an integer may stand for a text.
  bool Get(int64_t& to) const {
    if (kind != Kind::kInteger) return Convert(to);
    to = integer;
    return true;
  }
  bool Get(int32_t& to) const {
    int64_t wide = 0;
    if (!Get(wide) || wide != static_cast<int32_t>(wide)) return false;
    to = static_cast<int32_t>(wide);
    return true;
  }
  bool Get(uint64_t& to) const;
  bool Get(double& to) const;  // Finite.
  bool Get(bool& to) const;
  bool Get(std::string& to) const;
  template <typename T>
  bool Get(std::optional<T>& to) const {
    T value{};
    if (!Get(value)) return false;
    to = std::move(value);
    return true;
  }

  Kind kind = Kind::kNull;
  int64_t integer = 0;  // Also a bool, and the bits of kUnsigned, which is 2^63 or more.
  double real = 0;
  absl::string_view text;  // Lives only during the call.

 private:
  bool Convert(int64_t& to) const;
};

// Null matches every pattern. Any other value that the pattern has no use for, such as a text where
// it has members, is a mismatch, which fails the reading. A pattern that asks nothing takes all.
class Pattern {
 public:
  Pattern() = default;
  Pattern(const Pattern&) = delete;
  Pattern& operator=(const Pattern&) = delete;

  // The member of an object. Each call with one key gives the same pattern.
  Pattern& operator[](absl::string_view key);

  // Each member that has no pattern of its own. Its name is put in `key` first.
  Pattern& OtherMembers(std::string& key);

  // Each item of an array.
  Pattern& Items();

  // Makes this stand for another pattern, which may be one that encloses it.
  void SameAs(const Pattern& other) { same_as_ = &other; }

  // Called for a scalar, null included. It gives false for a mismatch.
  Pattern& OnScalar(std::function<bool(const Scalar&)> take);

  // Stores a scalar of any type that Scalar::Get has. Null changes nothing.
  template <typename T>
  Pattern& Into(T& variable) {
    return OnScalar(
        [&variable](const Scalar& value) { return value.Get(variable) || value.is_null(); });
  }

  // Appends the items of an array of scalars, with `for_null` in the place of null.
  template <typename T>
  Pattern& AppendTo(std::vector<T>& list, typename std::vector<T>::value_type for_null = {}) {
    Items().OnScalar([&list, for_null](const Scalar& value) {
      return value.Get(list.emplace_back(for_null)) || value.is_null();
    });
    return *this;
  }

  // Called before any value but null, and after the whole of an object or array.
  Pattern& OnBegin(std::function<void()> call);
  Pattern& OnEnd(std::function<void()> call);

  // A mismatch inside this value is skipped and calls this instead. It is for lists of which only
  // the end of an item tells whether it is of a wanted kind.
  Pattern& OnMismatch(std::function<void()> call);

 private:
  friend class Matcher;

  struct Member {
    std::string key;
    std::unique_ptr<Pattern> pattern;
  };

  const Pattern* same_as_ = nullptr;
  std::string name_;  // The nearest key, for messages.
  std::vector<Member> members_;
  std::unique_ptr<Pattern> other_members_;
  std::string* other_key_ = nullptr;
  std::unique_ptr<Pattern> items_;
  std::function<bool(const Scalar&)> on_scalar_;
  std::function<void()> on_begin_;
  std::function<void()> on_end_;
  std::function<void()> on_mismatch_;
};

}  // namespace profconv::json

#endif  // PROFCONV_BASE_JSON_PATTERN_H_
