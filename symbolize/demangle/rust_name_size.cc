// Walks the grammar in "v0 Symbol Format", of the rustc book, and counts the bytes that it passes.
// It judges nothing else: it takes whatever LLVM does, and leaves a bad symbol for LLVM to refuse.

#include "symbolize/demangle/rust_name_size.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

namespace profconv {
namespace {

constexpr uint64_t kMaxSize = 256 << 10;
constexpr int kMaxDepth = 1100;  // Past LLVM's own limit, at which it gives up.

class Walk {
 public:
  explicit Walk(absl::string_view text) : text_(text) {}

  uint64_t Size() && {
    Visit(&Walk::Path);
    return size_;
  }

 private:
  using Rule = void (Walk::*)();

  bool ended() const { return failed_ || size_ > kMaxSize; }
  char Peek() const { return at_ < text_.size() && !ended() ? text_[at_] : '\0'; }
  bool Take(char wanted) { return Peek() == wanted && Next() == wanted; }

  char Next() {
    const char next = Peek();
    Skip(1);
    return next;
  }

  void Skip(uint64_t count) {
    failed_ = failed_ || count > text_.size() - at_;
    if (failed_) return;
    at_ += count;
    size_ += count;
  }

  // In base 62 and plus one, before a '_'.
  uint64_t Number() {
    if (Take('_')) return 0;
    uint64_t value = 0;
    for (char c = Next(); c != '_' && !ended(); c = Next()) {
      value = value * 62 + (c >= 'a' ? c - 'a' + 10 : c >= 'A' ? c - 'A' + 36 : c - '0');
    }
    return value + 1;
  }

  void Name() {
    Take('u');
    if (Take('0')) {
      Take('_');
      return;
    }
    uint64_t size = 0;
    while (absl::ascii_isdigit(Peek())) size = size * 10 + (Next() - '0');
    Take('_');
    Skip(size);
  }

  void Identifier() {
    if (Take('s')) Number();
    Name();
  }

  // A path, a type or a constant, or a reference to an earlier one.
  void Visit(Rule rule) {
    failed_ = failed_ || depth_ > kMaxDepth;
    if (ended()) return;
    ++depth_;
    if (!Take('B')) {
      (this->*rule)();
    } else if (const uint64_t target = Number(); is_shown_) {
      failed_ = failed_ || target >= at_;
      const size_t after = std::exchange(at_, std::min<uint64_t>(target, at_));
      Visit(rule);
      at_ = after;
    }
    --depth_;
  }

  void Path() {
    const char tag = Next();
    if (tag == 'M' || tag == 'X') {
      if (Take('s')) Number();
      const bool was_shown = std::exchange(is_shown_, false);  // Where the impl is.
      Visit(&Walk::Path);
      is_shown_ = was_shown;
    }
    if (tag == 'M' || tag == 'X' || tag == 'Y') Visit(&Walk::Type);
    if (tag == 'N') Next();
    if (tag == 'X' || tag == 'Y' || tag == 'N' || tag == 'I') Visit(&Walk::Path);
    if (tag == 'C' || tag == 'N') Identifier();
    while (tag == 'I' && !ended() && !Take('E')) Argument();
    failed_ = failed_ || !absl::StrContains("CMXYNI", tag);
  }

  void Argument() {
    if (Take('L')) {
      Number();
    } else {
      Visit(Take('K') ? &Walk::Constant : &Walk::Type);
    }
  }

  void Type() {
    if (absl::StrContains("CMXYNI", Peek())) return Path();
    const char tag = Next();
    if ((tag == 'F' || tag == 'D') && Take('G'))
      size_ += std::min(Number(), kMaxSize);  // Lifetimes.
    if (tag == 'F') {
      Take('U');
      if (Take('K') && !Take('C')) Name();
    }
    while ((tag == 'F' || tag == 'T') && !ended() && !Take('E')) Visit(&Walk::Type);
    while (tag == 'D' && !ended() && !Take('E')) Trait();
    if ((tag == 'R' || tag == 'Q' || tag == 'D') && Take('L')) Number();
    if (absl::StrContains("ASRQPOF", tag)) Visit(&Walk::Type);
    if (tag == 'A') Visit(&Walk::Constant);
  }

  void Trait() {
    Visit(&Walk::Path);
    while (Take('p')) {
      Name();
      Visit(&Walk::Type);
    }
  }

  // A placeholder, or a type's letter and digits.
  void Constant() {
    if (Next() != 'p') Number();
  }

  absl::string_view text_;
  size_t at_ = 0;
  uint64_t size_ = 0;
  int depth_ = 0;
  bool is_shown_ = true;
  bool failed_ = false;
};

}  // namespace

bool IsRustNameTooLarge(absl::string_view symbol) {
  return Walk(absl::ClippedSubstr(symbol, 2)).Size() > kMaxSize;
}

}  // namespace profconv
