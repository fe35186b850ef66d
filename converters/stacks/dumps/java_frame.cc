#include "converters/stacks/dumps/java_frame.h"

#include <cstddef>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"

namespace profconv::dumps {
namespace {

constexpr size_t kNowhere = absl::string_view::npos;

// A lambda's class has a slash too, and then its address: "Shop$$Lambda/0x0001.run".
absl::string_view WithoutModule(absl::string_view text) {
  size_t start = 0;
  for (size_t at = 0; at + 1 < text.size(); ++at) {
    if (text[at] == '/' && !absl::ascii_isdigit(text[at + 1])) start = at + 1;
  }
  return text.substr(start);
}

// Old JVMs have slashes between packages, and a module's class is always in a package.
absl::string_view MethodOf(absl::string_view text) {
  const absl::string_view method = WithoutModule(text);
  const bool has_package = method.find('.') != method.rfind('.');
  return has_package || absl::StrContains(text, "//") ? method : text;
}

}  // namespace

std::optional<NamedFrame> ParseJavaFrame(absl::string_view text) {
  const size_t open = text.find('(');
  const size_t close = text.find(')', open);
  if (close == kNowhere) return std::nullopt;
  NamedFrame frame = {MethodOf(absl::StripAsciiWhitespace(text.substr(0, open)))};
  if (!absl::StrContains(frame.name, '.')) return std::nullopt;
  const absl::string_view place = WithoutModule(text.substr(open + 1, close - open - 1));
  const size_t colon = place.rfind(':');
  if (uint32_t line = 0; colon != kNowhere && absl::SimpleAtoi(place.substr(colon + 1), &line)) {
    frame.line = line;
  }
  const absl::string_view file = place.substr(0, colon);
  const bool is_unknown = absl::StartsWith(file, "<") || absl::StartsWith(file, "Native ") ||
                          absl::StartsWith(file, "Unknown ") || absl::StartsWith(file, "Compiled ");
  if (!is_unknown) frame.file = file;
  return frame;
}

}  // namespace profconv::dumps
