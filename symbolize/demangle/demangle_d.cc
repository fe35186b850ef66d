// Follows "Name Mangling" in D's specification of its ABI. LLVM 19 reads no function's symbol.
// Types and values are only stepped over, so references to earlier ones are never followed.

#include "symbolize/demangle/demangle_d.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace profconv {
namespace {

constexpr int kMaxDepth = 200;
constexpr int kMaxSteps = 100'000;
constexpr size_t kMaxNameSize = 16384;

// Each rule consumes its text and gives true, or gives false.
class Parser {
 public:
  explicit Parser(absl::string_view text) : text_(text) {}

  std::optional<std::string> Run() && {
    std::string name;
    if (!Symbol(&name) || name.empty() || (Peek() != '\0' && Peek() != '.')) return std::nullopt;
    return name;
  }

 private:
  char Peek(size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : 0; }
  bool IsAt(absl::string_view word) const { return absl::StartsWith(text_.substr(at_), word); }

  bool Take(absl::string_view word) { return IsAt(word) && Skip(word.size()); }
  bool TakeOneOf(absl::string_view letters) {
    return absl::StrContains(letters, Peek()) && Skip(1);
  }

  bool Skip(size_t count) {
    if (count > text_.size() - at_ || --steps_left_ < 0) return false;
    at_ += count;
    return true;
  }

  std::optional<size_t> Number() {
    if (!absl::ascii_isdigit(Peek())) return std::nullopt;
    size_t value = 0;
    // Only counts matter, and no count is this large.
    for (; absl::ascii_isdigit(Peek()); ++at_) {
      value = std::min(value * 10 + (Peek() - '0'), text_.size());
    }
    return value;
  }

  // 'Q' and a distance in base 26, whose last digit is in lower case. Gives the place.
  std::optional<size_t> Reference() {
    const size_t start = at_;
    if (!Take("Q")) return std::nullopt;
    size_t distance = 0;
    for (; absl::ascii_isupper(Peek()) && distance <= start; ++at_) {
      distance = (distance + (Peek() - 'A')) * 26;
    }
    if (!absl::ascii_islower(Peek())) return std::nullopt;
    distance += text_[at_++] - 'a';
    return distance > 0 && distance <= start ? std::optional(start - distance) : std::nullopt;
  }

  bool IsAtTemplate() const { return IsAt("__T") || IsAt("__U"); }

  bool IsAtName() {
    const size_t start = at_;
    const std::optional<size_t> target = Reference();
    at_ = start;
    return absl::ascii_isdigit(target ? text_[*target] : Peek()) || IsAtTemplate();
  }

  template <typename Rule>
  bool Nested(const Rule& rule) {
    const bool ok = ++depth_ < kMaxDepth && rule();
    --depth_;
    return ok;
  }

  bool Symbol(std::string* name) {
    return Take("_D") && QualifiedName(name) && (Take("Z") || Function(true) || Type());
  }

  // Appends to `name`, unless that is null.
  bool QualifiedName(std::string* name) {
    absl::string_view last_template;
    do {
      if (Take("0")) continue;  // An anonymous scope.
      absl::string_view part;
      bool is_template = false;
      if (!Nested([&] { return Name(part, is_template); })) return false;
      // A function template is a template that holds a function of its own name.
      if (name != nullptr && part != last_template) {
        absl::StrAppend(name, name->empty() ? "" : ".", Spelled(part));
        if (name->size() > kMaxNameSize) return false;
      }
      last_template = is_template ? part : "";
      // A function around a local name has its parameters here.
      const size_t start = at_;
      if (!Nested([&] { return Function(false); }) || !IsAtName()) at_ = start;
    } while (IsAtName() && steps_left_ > 0);
    return true;
  }

  static absl::string_view Spelled(absl::string_view name) {
    return name == "__ctor" ? "this" : name == "__dtor" ? "~this" : name;
  }

  bool Name(absl::string_view& name, bool& is_template) {
    const size_t start = at_;
    // Older compilers write a template's size before it.
    if (Number() && !IsAtTemplate()) at_ = start;
    is_template = IsAtTemplate();
    if (!is_template) return Identifier(name);
    if (!Skip(3) || !Identifier(name)) return false;
    while (!Take("Z")) {
      if (!Argument()) return false;
    }
    return true;
  }

  bool Identifier(absl::string_view& name) {
    if (Peek() != 'Q') return Counted(name);
    const std::optional<size_t> target = Reference();
    if (!target) return false;
    const size_t after = std::exchange(at_, *target);
    const bool ok = Counted(name);
    at_ = after;
    return ok;
  }

  bool Counted(absl::string_view& name) {
    const size_t size = Number().value_or(0);
    name = text_.substr(at_, size);
    return size > 0 && Skip(size);
  }

  bool Argument() {
    Take("H");
    absl::string_view foreign;
    if (Take("T")) return Type();
    if (Take("X")) return Counted(foreign);
    if (Take("S")) return IsAt("_D") ? Symbol(nullptr) : QualifiedName(nullptr);
    if (!Take("V")) return false;
    const bool is_map = Peek() == 'H';
    return Type() && Value(is_map);
  }

  bool Value(bool is_map) {
    if (Take("n")) return true;
    if (TakeOneOf("iN") || absl::ascii_isdigit(Peek())) return Number().has_value();
    if (Take("e")) return Real();
    if (Take("c")) return Real() && Take("c") && Real();
    if (Take("f")) return Nested([&] { return Symbol(nullptr); });
    if (TakeOneOf("awd")) {
      const std::optional<size_t> size = Number();
      return size && Take("_") && Skip(2 * *size);
    }
    if (!TakeOneOf("AS")) return false;
    for (size_t left = Number().value_or(0) * (is_map ? 2 : 1); left > 0; --left) {
      if (!Nested([&] { return Value(false); })) return false;
    }
    return true;
  }

  bool Real() {
    if (Take("NAN") || Take("INF") || Take("NINF")) return true;
    while (TakeOneOf("N0123456789ABCDEF")) {
    }
    return Take("P") && (Take("N"), Number().has_value());
  }

  void Modifiers() {
    while (TakeOneOf("Oxy") || Take("Ng")) {
    }
  }

  bool Function(bool has_result) {
    if (Take("M")) Modifiers();
    if (has_result && Reference()) return true;
    if (!TakeOneOf("FUWR")) return false;
    while (Peek() == 'N' && absl::StrContains("abcdefijlm", Peek(1))) at_ += 2;  // Attributes.
    return Parameters() && (!has_result || Type());
  }

  bool Parameters() {
    while (!TakeOneOf("XYZ")) {
      while (TakeOneOf("MIJKL") || Take("Nk")) {
      }
      if (!Type()) return false;
    }
    return true;
  }

  bool Type() {
    return Nested([&] {
      Modifiers();
      if (Peek() == 'Q') return Reference().has_value();
      if (TakeOneOf("abcdefghijklmnopqrstuvw") || Take("zi") || Take("zk") || Take("Nn")) {
        return true;
      }
      if (TakeOneOf("APD") || Take("Nh")) return Type();
      if (Take("G")) return Number() && Type();
      if (Take("H")) return Type() && Type();
      if (TakeOneOf("CSET")) return QualifiedName(nullptr);
      return Take("B") ? Parameters() : Function(true);
    });
  }

  absl::string_view text_;
  size_t at_ = 0;
  int depth_ = 0;
  int steps_left_ = kMaxSteps;
};

}  // namespace

std::optional<std::string> DemangleD(absl::string_view symbol) {
  if (symbol == "_Dmain") return "D main";
  return Parser(symbol).Run();
}

}  // namespace profconv
