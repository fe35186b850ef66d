#include "symbolize/remote/reply.h"

#include <algorithm>
#include <charconv>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/text.h"

namespace profconv::remote {
namespace {

// Consumes a first word that is "0x" and hex digits.
std::optional<RuntimeAddress> TakeAddress(absl::string_view& text) {
  absl::string_view rest = text;
  if (!absl::ConsumePrefix(&rest, "0x") && !absl::ConsumePrefix(&rest, "0X")) return std::nullopt;
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), value, 16);
  rest.remove_prefix(end - rest.data());
  if (error != std::errc() || (!rest.empty() && !absl::ascii_isblank(rest[0]))) return std::nullopt;
  text = absl::StripLeadingAsciiWhitespace(rest);
  return RuntimeAddress(value);
}

// What servers write where they know no name.
bool IsPlaceholder(absl::string_view name) {
  if (name.find_first_not_of('?') == absl::string_view::npos) return true;
  if (name == "(unknown)" || name == "<unknown>" || name == "[unknown]") return true;
  // Those that give the nearest symbol before any address come to the linker's marks of an end.
  for (const char* mark : {"_end", "_edata", "__bss_start", "_etext", "__etext", "__TMC_END__"}) {
    if (name == mark) return true;
  }
  // No function's name starts with a digit, and "add" is one.
  const bool is_bare_hex = std::all_of(name.begin(), name.end(), absl::ascii_isxdigit);
  return (is_bare_hex && absl::ascii_isdigit(name[0])) || TakeAddress(name).has_value();
}

}  // namespace

ReplySummary ParseSymbolReply(absl::string_view bytes,
                              absl::FunctionRef<void(RuntimeAddress, absl::string_view)> found) {
  ReplySummary summary;
  absl::ConsumePrefix(&bytes, kByteOrderMark);
  for (absl::string_view line : absl::StrSplit(bytes, absl::ByAnyChar("\r\n"))) {
    line = absl::StripAsciiWhitespace(line);
    if (line.empty()) continue;
    const bool is_text = line.find('\0') == absl::string_view::npos;
    uint64_t count = 0;
    if (const std::optional<RuntimeAddress> address = TakeAddress(line); address && is_text) {
      ++summary.rows;
      if (!IsPlaceholder(line)) found(*address, line);
    } else if (absl::ConsumePrefix(&line, "num_symbols:") && absl::SimpleAtoi(line, &count)) {
      summary.num_symbols = count;
    } else {
      ++summary.bad_lines;
    }
  }
  return summary;
}

}  // namespace profconv::remote
