#ifndef PROFCONV_REPORT_TOP_NAMES_H_
#define PROFCONV_REPORT_TOP_NAMES_H_

// What the parts of a TopTable are called, in each way of writing it.

#include <string>

#include "absl/strings/string_view.h"
#include "report/top.h"

namespace profconv {

// What a row's `name` is: "function", "binary" or "file".
absl::string_view NameHeading(TopOptions::Granularity granularity);

// "parse", "parse src/parse.cc:12" or "app+0x1139 parse src/parse.cc:12".
std::string RowName(const TopTable::Row& row);

// Its values, with "(none)" for a missing one.
std::string GroupName(const TopTable::Group& group);

}  // namespace profconv

#endif  // PROFCONV_REPORT_TOP_NAMES_H_
