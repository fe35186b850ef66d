#ifndef PROFCONV_BASE_JSON_TOKENS_H_
#define PROFCONV_BASE_JSON_TOKENS_H_

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>

#include "absl/types/span.h"

namespace profconv::json {

// A part of a document, parsed, on its way from one thread to another.
class Tokens {
 public:
  enum class Kind : uint8_t {
    kNull,
    kBool,
    kInteger,
    kUnsigned,
    kReal,
    kText,
    kKey,
    kObject,
    kArray,
    kEnd
  };

  struct Token {
    Kind kind() const { return static_cast<Kind>(byte_and_kind & 0xff); }
    uint64_t byte() const { return byte_and_kind >> 8; }  // Where it starts in the input.

    uint64_t byte_and_kind;
    int64_t number;  // The bits of a real, or the size of a text or key.
  };

  bool is_full() const { return size_ == kCapacity || text_size_ >= kEnoughText; }

  // It must not be full.
  void Add(Kind kind, uint64_t byte, int64_t number) {
    list_[size_++] = {byte << 8 | static_cast<uint8_t>(kind), number};
  }
  void AddText(const char* text, size_t size) {
    if (text_.size() - text_size_ < size) text_.resize(2 * text_size_ + size);
    std::memcpy(text_.data() + text_size_, text, size);
    text_size_ += size;
  }

  absl::Span<const Token> list() const { return {list_.get(), size_}; }
  const char* text() const { return text_.data(); }  // Of the texts and keys, one after another.

 private:
  static constexpr size_t kCapacity = size_t{16} << 10;
  static constexpr size_t kEnoughText = size_t{1} << 20;

  std::unique_ptr<Token[]> list_{new Token[kCapacity]};  // Not zeroed: most documents are short.
  size_t size_ = 0;
  std::string text_;
  size_t text_size_ = 0;
};

}  // namespace profconv::json

#endif  // PROFCONV_BASE_JSON_TOKENS_H_
