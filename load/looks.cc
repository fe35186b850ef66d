#include "load/looks.h"

#include <string_view>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/text.h"

namespace profconv {
namespace {

using namespace std::string_view_literals;

// What people give by mistake.
constexpr struct {
  std::string_view start;
  const char* description;
  bool is_program;
} kKnownStarts[] = {
    {"\177ELF"sv, "a program or library", true},
    {"\xcf\xfa\xed\xfe"sv, "a Mach-O program or library", true},
    {"MZ\x90\0"sv, "a Windows program or library", true},
    {"Microsoft C/C++ MSF"sv, "a PDB file", true},
    {"DTiJ"sv, "a jitdump, which belongs beside a perf recording", false},
    {"go 1."sv, "an execution trace of Go", false},
    {"SQLite format"sv, "an SQLite database", false},
    {"7z\xbc\xaf"sv, "a 7-Zip archive", false},
    {"%PDF"sv, "a PDF document", false},
    {"\x89PNG"sv, "a picture", false},
};

bool IsControl(char byte) {
  return absl::ascii_iscntrl(byte) && !absl::ascii_isspace(byte) && byte != '\033';
}

}  // namespace

Looks LooksOf(const Preview& input) {
  if (!input.folder.empty()) return {"a directory"};
  for (const auto& [start, description, is_program] : kKnownStarts) {
    if (absl::StartsWith(input.head, {start.data(), start.size()}))
      return {description, is_program};
  }
  const absl::string_view text = absl::StripLeadingAsciiWhitespace(input.head).substr(0, 4096);
  if (text.empty()) return {"empty"};
  if (absl::c_any_of(text, IsControl)) {
    return {absl::StrCat("binary data that starts with 0x",
                         absl::BytesToHexString(input.head.substr(0, 8)))};
  }
  const bool is_json = text.front() == '{' || absl::StartsWith(text, "[{");
  const char* kind = is_json ? "JSON" : text.front() == '<' ? "HTML or XML" : "text";
  const absl::string_view line = is_json ? text : text.substr(0, text.find_first_of("\r\n"));
  constexpr size_t kShown = 40;
  return {absl::StrCat(kind, " that starts with \"", Printable(line.substr(0, kShown)), "\"")};
}

}  // namespace profconv
