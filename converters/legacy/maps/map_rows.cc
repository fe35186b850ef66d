#include "converters/legacy/maps/map_rows.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "converters/legacy/scanner.h"

namespace profconv::legacy {
namespace {

constexpr size_t kMinBuildIdSize = 8;

bool IsPermissions(absl::string_view word) {
  return (word.size() == 3 || word.size() == 4) &&
         word.find_first_not_of("-rwxps") == absl::string_view::npos;
}

// "OFFSET MAJOR:MINOR INODE PATH".
bool ParseFull(Scanner scanner, MapRow& row) {
  uint64_t offset = 0;
  uint64_t device = 0;
  uint64_t inode = 0;
  if (!scanner.Hex(offset) || !scanner.Hex(device) || !scanner.Take(":") || !scanner.Hex(device) ||
      !absl::SimpleAtoi(scanner.Word(), &inode)) {
    return false;
  }
  row.offset = offset;
  row.inode = inode;
  row.is_full = true;
  row.path = std::string(scanner.Rest());
  return true;
}

// "RESIDENT PRIVATE OBJECT PERMISSIONS REFERENCES SHADOWS FLAGS COW NC TYPE PATH CHARGED USER".
bool ParseFreeBsd(Scanner scanner, MapRow& row) {
  int64_t number = 0;
  if (!scanner.Number(number) || !scanner.Number(number)) return false;
  scanner.Word();
  const absl::string_view permissions = scanner.Word();
  for (int i = 0; i < 3; ++i) scanner.Word();
  if (!IsPermissions(permissions) || !absl::EndsWith(scanner.Word(), "COW")) return false;
  scanner.Word();
  if (scanner.Word() == "vnode") {
    absl::string_view path = scanner.Rest();
    path = path.substr(0, path.rfind(absl::StrContains(path, " NCH ") ? " NCH " : " CH "));
    row.path = path == "-" ? "[unknown file]" : std::string(path);
  }
  row.is_code = absl::StrContains(permissions, 'x');
  row.is_full = true;
  row.has_offset = false;
  return true;
}

// A path may hold spaces, so what follows it is taken from the end.
void ParseBrief(absl::string_view text, MapRow& row) {
  const auto last_word = [&] { return text.substr(text.find_last_of(" \t") + 1); };
  const auto drop = [&](absl::string_view word) {
    text = absl::StripAsciiWhitespace(text.substr(0, text.size() - word.size()));
  };
  if (const absl::string_view word = last_word();
      word != text && word.size() >= kMinBuildIdSize &&
      std::all_of(word.begin(), word.end(), absl::ascii_isxdigit)) {
    row.build_id = absl::AsciiStrToLower(word);
    drop(word);
  }
  if (Scanner scanner(last_word()); scanner.Take("(@") && scanner.Hex(row.offset)) {
    drop(last_word());
  }
  row.path = std::string(text);
}

}  // namespace

std::optional<MapRow> MapRow::Parse(absl::string_view line) {
  Scanner scanner(line);
  MapRow row;
  if (!scanner.Hex(row.start)) return std::nullopt;
  scanner.Take("-");
  if (!scanner.Hex(row.limit) || row.limit <= row.start) return std::nullopt;
  scanner.Take(":");
  Scanner after_permissions = scanner;
  if (const absl::string_view word = after_permissions.Word(); IsPermissions(word)) {
    row.is_code = absl::StrContains(word, 'x');
    scanner = after_permissions;
  }
  if (ParseFull(scanner, row) || ParseFreeBsd(scanner, row)) return row;
  // A full row that is cut short or damaged has a number where the brief form has its path.
  const absl::string_view word = Scanner(scanner).Word();
  if (!word.empty() && absl::ascii_isdigit(word[0])) return std::nullopt;
  ParseBrief(scanner.Rest(), row);
  return row;
}

absl::string_view WithoutLogPrefix(absl::string_view line) {
  const size_t end = line.find_first_of("[]");
  if (end == absl::string_view::npos || line[end] != ']') return line;
  const size_t colon = line.substr(0, end).find_last_not_of("0123456789");
  if (colon == absl::string_view::npos || line[colon] != ':' || colon + 1 == end) return line;
  return absl::StripAsciiWhitespace(line.substr(end + 1));
}

}  // namespace profconv::legacy
