#include "converters/stacks/dumps/frames.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "symbolize/demangle/demangle.h"
#include "symbolize/demangle/printed_names.h"

namespace profconv::dumps {
namespace {

constexpr size_t kNowhere = absl::string_view::npos;

// A C++ demangler leaves Rust's older names with their hash and escapes: "a::_$LT$T$GT$::h0123...".
// Mangled again, they can be given to one that knows Rust.
std::optional<std::string> MangledAsRust(absl::string_view name) {
  constexpr size_t kHashSize = 16;
  name = name.substr(0, name.find(" (.llvm."));
  const size_t hash = name.rfind("::h");
  if (hash == kNowhere || name.size() != hash + 3 + kHashSize ||
      !absl::c_all_of(name.substr(hash + 3), absl::ascii_isxdigit)) {
    return std::nullopt;
  }
  std::string mangled = "_ZN";
  for (const absl::string_view part : absl::StrSplit(name, "::")) {
    absl::StrAppend(&mangled, part.size(), part);
  }
  return mangled + "E";
}

template <typename T>
std::optional<T> TakeDigits(absl::string_view& text, int base) {
  T value = 0;
  const std::from_chars_result end = std::from_chars(text.begin(), text.end(), value, base);
  if (end.ec != std::errc()) return std::nullopt;
  text.remove_prefix(end.ptr - text.begin());
  return value;
}

// Drops "+0x1f" or "+31", and gives what follows it.
absl::string_view CutAtOffset(absl::string_view& symbol) {
  for (size_t plus = 0; (plus = symbol.find('+', plus + 1)) != kNowhere;) {
    absl::string_view rest = symbol.substr(plus + 1);
    const int base = absl::ConsumePrefix(&rest, "0x") ? 16 : 10;
    if (!TakeDigits<uint64_t>(rest, base)) continue;
    if (!rest.empty() && rest.front() != ' ' && rest.front() != '@') continue;
    symbol = symbol.substr(0, plus);
    return rest;
  }
  return {};
}

// Takes " (/bin/app)", " ([kernel.kallsyms])" or bcc's " [libc.so.6]" from the end.
absl::string_view TakeModule(absl::string_view& text) {
  const size_t open = text.rfind(absl::EndsWith(text, "]") ? " [" : " (");
  if (open == kNowhere || !(absl::EndsWith(text, "]") || absl::EndsWith(text, ")"))) return {};
  absl::string_view module = text.substr(open + 2, text.size() - open - 3);
  const bool is_path = absl::StartsWith(module, "/") || absl::StartsWith(module, "[");
  if (!is_path && (text.back() != ']' || absl::StrContains(module, ' '))) return {};
  text = text.substr(0, open);
  CutAtOffset(module);
  return module == "[unknown]" || module == "unknown" ? "" : module;
}

bool IsKernelEntry(const Frame& frame) {
  for (const char* module : {"unix", "genunix", "kernel", "mach_kernel", "[kernel.kallsyms]"}) {
    if (frame.module == module) return true;
  }
  for (const char* start : {"entry_SYS", "entry_INT80", "do_syscall_", "asm_exc_", "asm_sysvec_",
                            "asm_common_interrupt", "ret_from_", "el0_", "el0t_", "system_call",
                            "page_fault", "async_page_fault", "apic_timer_interrupt"}) {
    if (absl::StartsWith(frame.symbol, start)) return true;
  }
  return false;
}

}  // namespace

std::string NativeName(absl::string_view symbol) {
  const size_t at = symbol.find('@');
  if (at != kNowhere && at > 0 && !absl::EndsWith(symbol, "@plt") &&
      !absl::StrContains(symbol.substr(at), ' ')) {
    symbol = symbol.substr(0, at);
  }
  const std::optional<std::string> rust = MangledAsRust(symbol);
  // Some demanglers undo the escapes too, and leave only the hash.
  if (rust && absl::StrContains(symbol, '<'))
    return std::string(symbol.substr(0, symbol.rfind("::h")));
  std::optional<std::string> name = TryDemangle(rust ? *rust : symbol, DemangleStyle::kShort);
  return name ? *std::move(name) : ShortenCppName(symbol, DemangleStyle::kShort);
}

std::optional<int64_t> TakeNumber(absl::string_view& text) {
  const std::optional<int64_t> number = TakeDigits<int64_t>(text, 10);
  text = absl::StripLeadingAsciiWhitespace(text);
  return number;
}

std::optional<uint64_t> TakeAddress(absl::string_view& text) {
  constexpr size_t kLeastDigits = 8;
  absl::string_view rest = text;
  const bool has_prefix = absl::ConsumePrefix(&rest, "0x");
  const std::optional<uint64_t> address = TakeDigits<uint64_t>(rest, 16);
  if (!address || (!rest.empty() && !absl::ascii_isblank(rest.front())) ||
      (!has_prefix && text.size() - rest.size() < kLeastDigits)) {
    return std::nullopt;
  }
  text = absl::StripLeadingAsciiWhitespace(rest);
  return address;
}

std::optional<int64_t> NumberAfter(absl::string_view text, absl::string_view key) {
  const size_t at = text.find(key);
  if (at == kNowhere) return std::nullopt;
  text.remove_prefix(at + key.size());
  const int base = absl::ConsumePrefix(&text, "0x") ? 16 : 10;
  return TakeDigits<int64_t>(text, base);
}

bool SetSource(absl::string_view text, Frame& frame) {
  bool has_line = false;
  for (int field = 0; field < 2; ++field) {
    const size_t colon = text.rfind(':');
    uint32_t number = 0;
    if (colon == kNowhere || !absl::SimpleAtoi(text.substr(colon + 1), &number)) break;
    frame.line = number;
    text = text.substr(0, colon);
    has_line = true;
  }
  if (has_line) frame.file = std::string(text);
  return has_line;
}

Frame ParseTracedFrame(absl::string_view text) {
  Frame frame;
  // libbpf's tools number their frames.
  if (absl::string_view rest = text; absl::ConsumePrefix(&rest, "#") && TakeNumber(rest))
    text = rest;
  if (const size_t tick = text.find('`'); tick != kNowhere) {
    frame.module = std::string(text.substr(0, tick));
    text.remove_prefix(tick + 1);
  } else if (const absl::string_view module = TakeModule(text); !module.empty()) {
    frame.module = std::string(module);
  }
  // Beside a symbol, an address may be short.
  if (const std::optional<uint64_t> address = TakeAddress(text)) {
    frame.address = *address;
  } else if (absl::string_view rest = text; !text.empty() && absl::ascii_isdigit(text.front()) &&
                                            TakeDigits<uint64_t>(rest, 16) &&
                                            absl::StartsWith(rest, " ")) {
    text = absl::StripLeadingAsciiWhitespace(rest);
  }
  // bcc prints Python 3's bytes as they are.
  if (absl::StartsWith(text, "b'") && absl::ConsumeSuffix(&text, "'"))
    text.remove_prefix(std::min<size_t>(2, text.size()));
  absl::ConsumePrefix(&text, "[inlined] ");
  absl::string_view rest = CutAtOffset(text);
  if (absl::ConsumePrefix(&rest, "@")) SetSource(rest, frame);
  if (absl::string_view again = text; TakeAddress(again) && again.empty()) {
    frame.address = *TakeAddress(text);
  }
  if (text != "[unknown]" || frame.address == 0) frame.symbol = std::string(text);
  return frame;
}

void PutKernelAtLeaf(std::vector<Frame>& frames, size_t second) {
  if (second == 0 || second >= frames.size()) return;
  if (IsKernelEntry(frames.back()) && !IsKernelEntry(frames[second - 1])) {
    std::rotate(frames.begin(), frames.begin() + static_cast<std::ptrdiff_t>(second), frames.end());
  }
}

}  // namespace profconv::dumps
