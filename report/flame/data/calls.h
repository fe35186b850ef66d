#ifndef PROFCONV_REPORT_FLAME_DATA_CALLS_H_
#define PROFCONV_REPORT_FLAME_DATA_CALLS_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "profile/profile.h"
#include "report/flame/data/column.h"
#include "report/flame/stack_tree.h"
#include "report/stacks.h"

namespace profconv::flame {

// The page's tree of calls. It holds only the stacks that have a value, and only their names.
// Frames that differ only by address are one.
struct Calls {
  std::vector<StringId> names;     // In StackTable::names().
  std::vector<StringId> binaries;  // In StackTable::binaries(). The first is empty.
  std::vector<StringId> files;     // In the profile's strings. The first is empty.

  std::vector<FrameId> frames;  // For each of the page's frames, one that it stands for.
  Column frame_column;  // Each has a name, a kind, a binary, a file, a line and its first line.

  // In preorder, after the root: how many levels above the place for the last node's child each
  // one is, and its frame.
  Column node_column;
  size_t node_count = 0;

  std::vector<NodeId> node_of_sample;  // Numbered in preorder. kRoot for one without a value.
};

Calls CollectCalls(const Profile& profile, const StackTable& stacks);

}  // namespace profconv::flame

#endif  // PROFCONV_REPORT_FLAME_DATA_CALLS_H_
