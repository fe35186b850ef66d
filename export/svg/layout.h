#ifndef PROFCONV_EXPORT_SVG_LAYOUT_H_
#define PROFCONV_EXPORT_SVG_LAYOUT_H_

#include <cstddef>
#include <vector>

#include "profile/profile.h"
#include "report/frame_kind.h"
#include "report/stacks.h"

namespace profconv::svg {

struct Box {
  StringId name = 0;                    // In StackTable::names(). The root has none.
  FrameKind kind = FrameKind::kNative;  // Of its costliest frames.
  size_t depth = 0;
  double left = 0;    // In the sample type's unit, as the next two are.
  double after = 0;   // The sum of the positive values,
  double before = 0;  // and the size of that of the negative ones.

  // Whether its function, wherever it is called, has values of one sign alone.
  bool is_one_sided = false;

  double width() const { return after + before; }
};

struct Layout {
  std::vector<Box> boxes;  // Row by row, from the root.
  bool is_cut = false;     // Whether boxes were wide enough, but too deep.
};

// The boxes that are at least `least_share` of the root's width, in at most `max_rows` rows. Each
// one's children are under it, the widest first.
Layout LayOut(const Profile& profile, const StackTable& stacks, size_t sample_type,
              double least_share, size_t max_rows);

}  // namespace profconv::svg

#endif  // PROFCONV_EXPORT_SVG_LAYOUT_H_
