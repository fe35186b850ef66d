#ifndef PROFCONV_CONVERTERS_SPEEDSCOPE_PATHS_H_
#define PROFCONV_CONVERTERS_SPEEDSCOPE_PATHS_H_

// Stacks as positions in the file's list of frames, which often comes last.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "base/containers/hash_index.h"

namespace profconv::speedscope {

using PathId = uint32_t;
inline constexpr PathId kEmptyPath = 0;

// Each distinct stack once. A caller's id is below its callees'.
class Paths {
 public:
  struct Step {
    PathId parent = kEmptyPath;
    int32_t frame = 0;
    PathId last_child = kEmptyPath;  // A stack mostly repeats the one before.
  };

  PathId Add(PathId parent, int32_t frame);

  const std::vector<Step>& steps() const { return steps_; }

 private:
  std::vector<Step> steps_ = {Step()};
  HashIndex index_;
};

// The frames that are open in an evented profile.
//
// Some writers close the frames of one moment in the wrong order, or forget one. So a frame that
// closes too early only gets a mark, and goes with all above it at Settle.
class OpenFrames {
 public:
  PathId path() const { return open_.empty() ? kEmptyPath : open_.back().path; }

  void Open(int32_t frame, Paths& paths);

  // Gives false if `frame` is not the innermost.
  bool Close(int32_t frame);

  // For when time passes.
  void Settle();

 private:
  struct Entry {
    PathId path = kEmptyPath;
    int32_t frame = 0;
    size_t outer = 0;  // The depth, from 1, at which the same frame is open further out.
    bool is_closed = false;
  };

  void Pop();

  std::vector<Entry> open_;
  absl::flat_hash_map<int32_t, size_t> depths_;  // Of the innermost that is not closed.
  size_t first_closed_ = SIZE_MAX;
};

}  // namespace profconv::speedscope

#endif  // PROFCONV_CONVERTERS_SPEEDSCOPE_PATHS_H_
