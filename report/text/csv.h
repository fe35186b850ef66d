#ifndef PROFCONV_REPORT_TEXT_CSV_H_
#define PROFCONV_REPORT_TEXT_CSV_H_

#include <string>

#include "absl/strings/string_view.h"

namespace profconv {

// Text from a profile as one field, quoted if need be. Control characters become \xNN, and what a
// spreadsheet would take for a formula gets an apostrophe in front.
std::string CsvField(absl::string_view text);

// A mean: whole, or else with three decimals.
std::string CsvNumber(double number);

}  // namespace profconv

#endif  // PROFCONV_REPORT_TEXT_CSV_H_
