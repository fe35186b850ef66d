#include "converters/stacks/options.h"

#include <cstddef>
#include <iterator>

namespace profconv {
namespace {

// In the order of StacksLabel.
constexpr absl::string_view kLabelKeys[] = {"comm", "pid",          "tid",
                                            "cpu",  "timestamp_ns", "thread_comm"};

}  // namespace

absl::string_view StacksLabelKey(StacksLabel label) {
  return kLabelKeys[static_cast<size_t>(label)];
}

std::optional<StacksLabel> StacksLabelFromKey(absl::string_view key) {
  for (size_t i = 0; i < std::size(kLabelKeys); ++i) {
    if (kLabelKeys[i] == key) return static_cast<StacksLabel>(i);
  }
  return std::nullopt;
}

}  // namespace profconv
