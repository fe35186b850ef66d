#ifndef PROFCONV_CONVERTERS_V8_RECORDING_H_
#define PROFCONV_CONVERTERS_V8_RECORDING_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "base/json/pattern.h"
#include "profile/named_builder.h"
#include "profile/profile.h"
#include "profile/timeline.h"

namespace profconv::v8 {

inline constexpr uint32_t kNoNode = UINT32_MAX;

// A call path: a function and the node of its caller.
struct Node {
  enum class Kind : uint8_t { kCode, kRoot, kIdle };

  int32_t id = 0;
  uint32_t parent = kNoNode;  // An index. The flat layout has Links instead.
  LocationId frame = 0;       // Of kCode.
  Kind kind = Kind::kRoot;
  int64_t own = 0;  // Hits, or bytes.
};

// Both are ids.
struct Link {
  int32_t parent = 0;
  int32_t child = 0;
};

// One run of a profiler on one thread, or a chunk of that. Times are in nanoseconds.
struct Recording {
  Thread thread;
  bool is_heap = false;
  bool is_nested = false;
  std::vector<Node> nodes;
  std::vector<Link> links;
  std::vector<int32_t> samples;     // The id of each one's node.
  std::vector<int64_t> deltas;      // Since the sample before, or `start`. Some are negative.
  std::vector<int64_t> timestamps;  // In their place, in the nested layout.
  std::optional<int64_t> start;
  std::optional<int64_t> end;
};

// Fills a Recording from the JSON of a profile. Frames go straight to the builder.
class RecordingParser {
 public:
  explicit RecordingParser(NamedBuilder& builder) : builder_(builder) {}

  // For a profile's own object.
  void Describe(json::Pattern& profile);

  // For an object that has only `startTime`, `endTime` and `timeDeltas`.
  void DescribeTimes(json::Pattern& holder);

  // Whether the text ended inside a nested tree, whose nodes are whole only once they close.
  bool is_inside_tree() const { return !outer_.empty(); }

  // Gives what was read, and starts anew.
  Recording Take();

 private:
  struct CallFrame {
    std::string name;
    std::string url;
    int32_t line = -1;
    int32_t column = -1;
  };
  struct OpenNode {
    CallFrame frame;
    Node node;
    uint32_t index = kNoNode;
    bool is_old = false;  // The frame's fields are the node's own.
  };

  void DescribeFrame(json::Pattern& frame);
  void DescribeNode(json::Pattern& node);
  void DescribeList(json::Pattern& node);
  void DescribeTree(json::Pattern& node);
  void SetFrame(int first_line);

  NamedBuilder& builder_;
  Recording recording_;
  OpenNode open_;
  std::vector<OpenNode> outer_;
  std::optional<int32_t> parent_id_;
  std::vector<int32_t> child_ids_;
  std::optional<double> start_;
  std::optional<double> end_;
  std::string path_;  // Scratch, kept for its memory.
  std::string key_;
  absl::flat_hash_map<std::string, LocationId> frames_;
};

}  // namespace profconv::v8

#endif  // PROFCONV_CONVERTERS_V8_RECORDING_H_
