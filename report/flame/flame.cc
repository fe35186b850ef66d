#include "report/flame/flame.h"

#include <vector>

#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "base/status.h"
#include "report/flame/data/page_data.h"

namespace profconv {
namespace {

constexpr char kPage[] =
#include "report/flame/page_html.inc"
    ;
constexpr char kScript[] =
#include "report/flame/script_js.inc"
    ;
constexpr char kStyle[] =
#include "report/flame/style_css.inc"
    ;

}  // namespace

absl::Status WriteFlameGraph(const Profile& profile, Sink& sink, Diagnostics& diagnostics,
                             const FlameOptions& options) {
  ASSIGN_OR_RETURN(const flame::PageData data, flame::PackPageData(profile, diagnostics, options));
  // The style, the JSON, the columns and the script go in, in that order.
  const std::vector<absl::string_view> around = absl::StrSplit(kPage, "/*INSERT*/");
  for (const absl::string_view text :
       {around[0], absl::string_view(kStyle), around[1], absl::string_view(data.json), around[2]}) {
    RETURN_IF_ERROR(sink.Write(text));
  }
  for (const flame::Column& column : data.columns) RETURN_IF_ERROR(column.Write(sink));
  RETURN_IF_ERROR(sink.Write(around[3]));
  RETURN_IF_ERROR(sink.Write(kScript));
  return sink.Write(around[4]);
}

absl::StatusOr<std::string> FlameGraph(const Profile& profile, Diagnostics& diagnostics,
                                       const FlameOptions& options) {
  StringSink page;
  RETURN_IF_ERROR(WriteFlameGraph(profile, page, diagnostics, options));
  return page.bytes();
}

}  // namespace profconv
