#ifndef PROFCONV_BASE_JSON_TEXT_SOURCE_H_
#define PROFCONV_BASE_JSON_TEXT_SOURCE_H_

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "base/input.h"

namespace profconv::json {

// JSON text in pieces. JavaScript cuts strings between the halves of a surrogate pair, and
// RapidJSON refuses the escape of a lone half, so each is replaced by that of U+FFFD, which is as
// long.
class TextSource {
 public:
  explicit TextSource(Input& input) : input_(&input) {}
  explicit TextSource(absl::string_view text) : text_(text) {}

  // The next piece, which lives until the next call. Past the end it is one zero byte.
  absl::string_view Next();

  // The offset of the end of the last piece, not counting that zero.
  uint64_t position() const { return position_; }

  bool ended() const { return ended_; }

  // Why the input ended early, if it did.
  const absl::Status& fault() const { return fault_; }

 private:
  // Appends to the buffer, and gives false at the end.
  bool ReadMore();

  Input* input_ = nullptr;
  absl::string_view text_;
  std::string buffer_;
  size_t given_ = 0;  // Of `buffer_`. The rest is the start of an escape.
  uint64_t position_ = 0;
  bool ended_ = false;
  absl::Status fault_;
};

}  // namespace profconv::json

#endif  // PROFCONV_BASE_JSON_TEXT_SOURCE_H_
