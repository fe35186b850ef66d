#ifndef PROFCONV_CONVERTERS_MASSIF_TREE_H_
#define PROFCONV_CONVERTERS_MASSIF_TREE_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "profile/named_builder.h"

namespace profconv::massif {

// A snapshot's tree. It is upside down: the top is the allocator, and each child a caller.
//
//   n2: 3000 (heap allocation functions) malloc/new/new[], --alloc-fns, etc.
//    n1: 2900 0x4005F2: grow(int) (vec.cpp:31)
//     n0: 2900 0x400640: main (main.cpp:9)
//    n0: 100 in 3 places, all below massif's threshold (1.00%)
class Tree {
 public:
  static constexpr size_t kMaxDepth = 1024;  // Massif itself allows 500.
  static constexpr size_t kMaxFrames = size_t{1} << 25;

  // Adds the next node. An error names no place.
  absl::Status AddLine(absl::string_view line);

  bool is_whole() const { return !nodes_.empty() && open_.empty(); }
  int64_t bytes() const { return bytes_; }

  // Adds what each node has beyond its children, as the first sample type.
  void AddTo(NamedBuilder& builder) const;

 private:
  struct Node {
    size_t parent = 0;
    int64_t own_bytes = 0;
    std::string label;
  };
  struct OpenNode {
    size_t node = 0;
    uint64_t children_left = 0;
  };

  std::vector<Node> nodes_;  // Depth first.
  std::vector<OpenNode> open_;
  int64_t bytes_ = 0;
  size_t frames_ = 0;  // Of the paths to the nodes that can become samples.
};

}  // namespace profconv::massif

#endif  // PROFCONV_CONVERTERS_MASSIF_TREE_H_
