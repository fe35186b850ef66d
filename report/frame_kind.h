#ifndef PROFCONV_REPORT_FRAME_KIND_H_
#define PROFCONV_REPORT_FRAME_KIND_H_

// What the viewers show alike: the kinds that boxes are coloured by, and the
// heading.

#include <cstddef>
#include <vector>

#include "absl/strings/string_view.h"
#include "profile/profile.h"
#include "report/stacks.h"

namespace profconv {

// In the order of KINDS in flame/page/model/profile.js.
enum class FrameKind { kNative, kInlined, kKernel, kJit, kUnnamed };
inline constexpr size_t kFrameKindCount = 5;

class FrameKinds {
 public:
  FrameKinds(const Profile& profile, const StackTable& stacks);

  FrameKind Of(const StackFrame& frame) const;

 private:
  std::vector<FrameKind> by_mapping_;
  std::vector<FrameKind> by_name_;
};

// `title`, or if that is empty the main program's name.
absl::string_view Heading(const Profile& profile, absl::string_view title);

}  // namespace profconv

#endif  // PROFCONV_REPORT_FRAME_KIND_H_
