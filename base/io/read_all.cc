#include "base/io/read_all.h"

#include <algorithm>

#include "base/status.h"

namespace profconv {

absl::StatusOr<std::string> ReadAll(Input& input, absl::string_view what, uint64_t max_mebibytes) {
  std::string text;
  while (true) {
    ASSIGN_OR_RETURN(const absl::string_view part, input.Peek(1));
    if (part.empty()) return text;
    if (std::max<uint64_t>(input.size_hint(), text.size() + part.size()) > max_mebibytes << 20) {
      return BadInput(input.name(), "is past the limit of ", max_mebibytes, " MiB for ", what,
                      "; is it the right file?");
    }
    text.append(part.data(), part.size());
    input.Consume(part.size());
  }
}

}  // namespace profconv
