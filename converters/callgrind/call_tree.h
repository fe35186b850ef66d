#ifndef PROFCONV_CONVERTERS_CALLGRIND_CALL_TREE_H_
#define PROFCONV_CONVERTERS_CALLGRIND_CALL_TREE_H_

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "profile/named_builder.h"

namespace profconv::callgrind {

// The true stacks of Xdebug's files. It writes a block for each call when that returns, so a block
// that lists N calls is the caller of the last N blocks that have none yet. Calls with the same
// stack merge as soon as their caller is known.
class CallTree {
 public:
  static constexpr size_t kMaxDepth = 1024;
  static constexpr size_t kMaxWaiting = size_t{1} << 22;

  // Starts a block, to which the other two add.
  void Open(StringId symbol);
  void AddOwn(LocationId location, absl::Span<const int64_t> costs);
  void AddCall(LocationId site, StringId callee) { calls_.emplace_back(site, callee); }

  // Adds the samples. Gives false, and adds none, if the blocks were no tree within the limits.
  bool Finish(LabelSetId labels, NamedBuilder& builder);

 private:
  struct Block {
    StringId symbol = 0;
    LocationId site = 0;  // In its caller.
    LocationId location = 0;
    uint32_t depth = 1;  // Down to its deepest callee.
    absl::InlinedVector<int64_t, 2> costs;
    std::vector<Block> callees;
  };

  void Close();
  void GiveUp();
  static void MergeEqual(std::vector<Block>& blocks);
  static void AddSamples(const Block& block, StackId caller, LabelSetId labels,
                         NamedBuilder& builder);

  bool is_tree_ = true;
  bool is_open_ = false;
  Block open_;
  std::vector<std::pair<LocationId, StringId>> calls_;  // Of the open block.
  std::vector<Block> waiting_;
};

}  // namespace profconv::callgrind

#endif  // PROFCONV_CONVERTERS_CALLGRIND_CALL_TREE_H_
