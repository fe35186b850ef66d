#include "report/text/csv.h"

#include <cmath>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "base/text.h"

namespace profconv {
namespace {

bool LooksLikeFormula(absl::string_view text) {
  text = absl::StripLeadingAsciiWhitespace(text);
  if (int64_t number = 0; absl::StartsWith(text, "-") && absl::SimpleAtoi(text, &number)) {
    return false;
  }
  // East Asian spreadsheets take the full-width signs too.
  for (const char* sign : {"=", "+", "-", "@", "＝", "＋", "－", "＠"}) {
    if (absl::StartsWith(text, sign)) return true;
  }
  return false;
}

}  // namespace

std::string CsvField(absl::string_view text) {
  std::string field = Printable(text);
  if (LooksLikeFormula(field)) field.insert(0, "'");
  // In much of Europe, spreadsheets split at semicolons.
  if (field.find_first_of(",;\"") == std::string::npos) return field;
  return absl::StrCat("\"", absl::StrReplaceAll(field, {{"\"", "\"\""}}), "\"");
}

std::string CsvNumber(double number) {
  return absl::StrFormat("%.*f", number == std::trunc(number) ? 0 : 3, number);
}

}  // namespace profconv
