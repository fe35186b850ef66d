#include "report/call_graph/figures.h"

#include "absl/strings/str_cat.h"
#include "base/text.h"
#include "report/text/values.h"

namespace profconv {

std::string Figures::Value(int64_t value) const {
  return (is_difference_ ? ReadableChange : ReadableValue)(static_cast<double>(value), type_.unit);
}

std::string Figures::Share(int64_t value) const {
  return Percent(static_cast<double>(value), static_cast<double>(type_.whole));
}

double Figures::Fraction(int64_t value) const {
  if (type_.whole == 0) return 0;
  return std::abs(static_cast<double>(value)) / static_cast<double>(type_.whole);
}

std::string Figures::Total() const {
  std::string text = absl::StrCat(Printable(type_.name), ": ", Value(type_.net),
                                  UnitAfterTotal(type_.name, type_.unit), " in all");
  if (type_.net != type_.whole) {
    absl::StrAppend(&text, "; shares are of ",
                    ReadableValue(static_cast<double>(type_.whole), type_.unit));
  }
  return text;
}

}  // namespace profconv
