#ifndef PROFCONV_CLI_COMMON_LIST_FLAGS_H_
#define PROFCONV_CLI_COMMON_LIST_FLAGS_H_

// Setters for flags whose value is a comma-separated list.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "cli/common/flags.h"

namespace profconv::cli {

// Each use of the flag appends at least one name.
inline Flags::Setter AppendNames(std::vector<std::string>& names) {
  return [&names](absl::string_view list) {
    const std::vector<std::string> items = SplitList(list);
    names.insert(names.end(), items.begin(), items.end());
    return items.empty() ? absl::InvalidArgumentError("names") : absl::OkStatus();
  };
}

// Calls `add` with the first and last number of each item of "1,4-7". It may refuse one.
inline Flags::Setter AddRanges(std::function<bool(uint32_t, uint32_t)> add) {
  return [add = std::move(add)](absl::string_view list) {
    const std::vector<std::string> items = SplitList(list);
    bool valid = !items.empty();
    for (const std::string& item : items) {
      const size_t dash = item.find('-');
      uint32_t first = 0;
      uint32_t last = 0;
      valid = valid && absl::SimpleAtoi(item.substr(0, dash), &first) &&
              absl::SimpleAtoi(item.substr(dash + 1), &last) && first <= last && add(first, last);
    }
    return valid ? absl::OkStatus()
                 : absl::InvalidArgumentError("numbers or ranges, such as 1,4-7");
  };
}

}  // namespace profconv::cli

#endif  // PROFCONV_CLI_COMMON_LIST_FLAGS_H_
