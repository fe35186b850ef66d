#include "report/top/names.h"

#include "absl/strings/str_cat.h"
#include "report/stacks.h"

namespace profconv {

absl::string_view NameHeading(TopOptions::Granularity granularity) {
  if (granularity == TopOptions::Granularity::kBinary) return "binary";
  return granularity == TopOptions::Granularity::kFile ? "file" : "function";
}

std::string RowName(const TopTable::Row& row) {
  std::string name = row.name;
  if (row.offset) {
    name = absl::StrCat(row.binary, "+0x", absl::Hex(row.offset->value()));
    if (row.name != NameWithoutSymbol(row.binary)) absl::StrAppend(&name, " ", row.name);
  } else if (row.address != RuntimeAddress()) {
    name = absl::StrCat("0x", absl::Hex(row.address.value()), " ", row.name);
  }
  if (!row.file.empty() || row.line != 0) absl::StrAppend(&name, " ", row.file);
  if (row.line != 0) absl::StrAppend(&name, ":", row.line);
  return name;
}

std::string GroupName(const TopTable::Group& group) {
  std::string name;
  for (const std::string& value : group.values) {
    absl::StrAppend(&name, name.empty() ? "" : " ", value.empty() ? "(none)" : value);
  }
  return name;
}

}  // namespace profconv
