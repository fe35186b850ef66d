#ifndef PROFCONV_CONVERTERS_V8_CALL_TREE_H_
#define PROFCONV_CONVERTERS_V8_CALL_TREE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "converters/v8/recording.h"
#include "profile/named_builder.h"

namespace profconv::v8 {

// Finds a recording's nodes by their ids. Of two with one id, the first counts.
class NodeIndex {
 public:
  explicit NodeIndex(const std::vector<Node>& nodes);

  // An index, or kNoNode.
  uint32_t Find(int32_t id) const {
    if (static_cast<uint32_t>(id) < small_.size()) return small_[id];
    const auto found = others_.find(id);
    return found == others_.end() ? kNoNode : found->second;
  }

 private:
  std::vector<uint32_t> small_;  // V8 counts from 1.
  absl::flat_hash_map<int32_t, uint32_t> others_;
};

// The stack of each node, without "(root)". Nothing if some node is its own ancestor.
std::optional<std::vector<StackId>> AddStacks(const NodeIndex& index, Recording& recording,
                                              NamedBuilder& builder);

}  // namespace profconv::v8

#endif  // PROFCONV_CONVERTERS_V8_CALL_TREE_H_
