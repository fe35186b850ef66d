#include "converters/speedscope/paths.h"

#include <algorithm>
#include <utility>

namespace profconv::speedscope {

PathId Paths::Add(PathId parent, int32_t frame) {
  const PathId last = steps_[parent].last_child;
  if (last != kEmptyPath && steps_[last].frame == frame) return last;
  const uint64_t hash = HashWord(0, uint64_t{parent} << 32 | static_cast<uint32_t>(frame));
  const PathId id = index_.FindOrAdd(hash, steps_.size(), [&](PathId other) {
    return steps_[other].parent == parent && steps_[other].frame == frame;
  });
  if (id == steps_.size()) steps_.push_back({parent, frame});
  return steps_[parent].last_child = id;
}

void OpenFrames::Open(int32_t frame, Paths& paths) {
  Settle();
  const size_t outer = std::exchange(depths_[frame], open_.size() + 1);
  open_.push_back({paths.Add(path(), frame), frame, outer});
}

bool OpenFrames::Close(int32_t frame) {
  const auto found = depths_.find(frame);
  if (found == depths_.end() || found->second == 0) return false;
  const size_t depth = found->second;
  const bool is_innermost = depth == open_.size();
  open_[depth - 1].is_closed = true;
  found->second = open_[depth - 1].outer;
  first_closed_ = std::min(first_closed_, depth - 1);
  return is_innermost ? (Pop(), true) : false;
}

void OpenFrames::Settle() {
  while (open_.size() > first_closed_) Pop();
  first_closed_ = SIZE_MAX;
}

void OpenFrames::Pop() {
  const Entry& entry = open_.back();
  if (!entry.is_closed) {
    size_t& depth = depths_[entry.frame];
    depth = std::min(depth, entry.outer);
  }
  open_.pop_back();
}

}  // namespace profconv::speedscope
