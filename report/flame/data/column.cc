#include "report/flame/data/column.h"

#include "absl/strings/escaping.h"
#include "absl/strings/string_view.h"
#include "base/status.h"

namespace profconv::flame {

absl::Status Column::Write(Sink& sink) const {
  constexpr size_t kPieceSize = size_t{3} << 16;  // Whole groups of base64, so pieces join.
  RETURN_IF_ERROR(sink.Write(R"(<script class="column" type="text/plain">)"));
  std::string text;
  for (size_t at = 0; at < bytes_.size(); at += kPieceSize) {
    absl::Base64Escape(absl::string_view(bytes_).substr(at, kPieceSize), &text);
    RETURN_IF_ERROR(sink.Write(text));
  }
  return sink.Write("</script>\n");
}

}  // namespace profconv::flame
