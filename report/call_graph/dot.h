#ifndef PROFCONV_REPORT_CALL_GRAPH_DOT_H_
#define PROFCONV_REPORT_CALL_GRAPH_DOT_H_

// The call graph as a picture.

#include <cstddef>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/diagnostics.h"
#include "base/reason.h"
#include "profile/profile.h"

namespace profconv {

struct DotOptions {
  std::string sample_type;  // A name or an index. If empty, the profile's default.
  std::string title;
  size_t limit = 80;  // Of the functions drawn. 0 draws all, and all of their calls.
};

// In Graphviz's language. A box grows with its function's own cost, and an edge with its calls'.
// It keeps the functions that cost most themselves, or where costly paths part or join; a dashed
// edge stands for those left out between two. Names are text, whatever they hold.
absl::StatusOr<std::string> CallGraphAsDot(const Profile& profile, Diagnostics& diagnostics,
                                           const DotOptions& options = {});

inline constexpr Reason kNoGraphviz = {"no-graphviz"};

// Runs the `dot` on PATH. `format` is one of its own: "svg", "pdf" or "png".
absl::StatusOr<std::string> LayOutDot(absl::string_view dot, absl::string_view format);

}  // namespace profconv

#endif  // PROFCONV_REPORT_CALL_GRAPH_DOT_H_
