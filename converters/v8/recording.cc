#include "converters/v8/recording.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/string_view.h"
#include "base/json/numbers.h"
#include "profile/units.h"

namespace profconv::v8 {
namespace {

constexpr int64_t kMicrosecond = 1000;
constexpr int64_t kSecond = 1000000000;

// A "file:" URL becomes a path, so that its source can be found. The result may lie in `scratch`.
absl::string_view PathOf(absl::string_view url, std::string& scratch) {
  if (url.substr(0, 8) != "file:///") return url;
  const bool has_drive = url.size() > 9 && url[9] == ':';
  url.remove_prefix(has_drive ? 8 : 7);
  if (url.find('%') == absl::string_view::npos) return url;
  scratch.clear();
  for (; !url.empty(); url.remove_prefix(1)) {
    if (url.size() > 2 && url[0] == '%' && absl::ascii_isxdigit(url[1]) &&
        absl::ascii_isxdigit(url[2])) {
      scratch += absl::HexStringToBytes(url.substr(1, 2));
      url.remove_prefix(2);
    } else {
      scratch += url[0];
    }
  }
  return scratch;
}

void AppendMicroseconds(json::Pattern& list, std::vector<int64_t>& nanos) {
  list.Items().OnScalar([&nanos](const json::Scalar& value) {
    if (value.kind == json::Scalar::Kind::kInteger) {
      nanos.push_back(SaturatingMultiply(value.integer, kMicrosecond));
      return true;
    }
    double micros = 0;
    if (!value.is_null() && !value.Get(micros)) return false;
    nanos.push_back(json::Scaled(micros, kMicrosecond));
    return true;
  });
}

}  // namespace

void RecordingParser::Describe(json::Pattern& profile) {
  DescribeList(profile["nodes"].Items());
  DescribeTree(profile["head"]);
  profile["samples"].AppendTo(recording_.samples);
  profile["samples"].Items()["nodeId"];  // A heap's are objects, which repeat what the tree says.
  AppendMicroseconds(profile["timestamps"], recording_.timestamps);
  DescribeTimes(profile);
}

void RecordingParser::DescribeTimes(json::Pattern& holder) {
  holder["startTime"].Into(start_);
  holder["endTime"].Into(end_);
  AppendMicroseconds(holder["timeDeltas"], recording_.deltas);
}

void RecordingParser::DescribeFrame(json::Pattern& frame) {
  frame["functionName"].Into(open_.frame.name);
  frame["url"].Into(open_.frame.url);
  frame["lineNumber"].Into(open_.frame.line);
  frame["columnNumber"].Into(open_.frame.column);
}

void RecordingParser::DescribeNode(json::Pattern& node) {
  node["id"].Into(open_.node.id);
  DescribeFrame(node["callFrame"]);
  node["hitCount"].Into(open_.node.own);
}

void RecordingParser::DescribeList(json::Pattern& node) {
  DescribeNode(node);
  node["children"].AppendTo(child_ids_);
  node["parent"].Into(parent_id_);
  DescribeFrame(node);
  node.OnEnd([this] {
    SetFrame(/*first_line=*/0);
    const int32_t id = open_.node.id;
    recording_.nodes.push_back(std::exchange(open_.node, {}));
    if (parent_id_) recording_.links.push_back({*parent_id_, id});
    for (const int32_t child : child_ids_) recording_.links.push_back({id, child});
    parent_id_.reset();
    child_ids_.clear();
    open_.frame.name.clear();
    open_.frame.url.clear();
    open_.frame.line = open_.frame.column = -1;
  });
}

void RecordingParser::DescribeTree(json::Pattern& node) {
  DescribeNode(node);
  DescribeFrame(node);
  node["functionName"].OnBegin([this] { open_.is_old = true; });
  node["selfSize"].OnScalar([this](const json::Scalar& value) {
    double bytes = 0;
    if (!value.Get(bytes)) return value.is_null();
    recording_.is_heap = true;
    open_.node.own = json::Scaled(bytes, 1);
    return true;
  });
  node["children"].Items().SameAs(node);
  node.OnBegin([this] {
    outer_.push_back(std::exchange(open_, {}));
    open_.node.parent = outer_.back().index;
    open_.index = recording_.nodes.size();
    recording_.nodes.emplace_back();
    recording_.is_nested = true;
  });
  node.OnEnd([this] {
    // The old layout counts lines from 1, unless it was made from a newer profile. The root, which
    // has no line, shows which.
    const OpenNode& root = outer_.size() > 1 ? outer_[1] : open_;
    SetFrame(root.is_old && root.frame.line == 0 ? 1 : 0);
    recording_.nodes[open_.index] = open_.node;
    open_ = std::move(outer_.back());
    outer_.pop_back();
  });
}

void RecordingParser::SetFrame(int first_line) {
  const CallFrame& frame = open_.frame;
  const absl::string_view name = frame.name;
  if (frame.url.empty() && (name == "(root)" || name == "(idle)")) {
    open_.node.kind = name == "(root)" ? Node::Kind::kRoot : Node::Kind::kIdle;
    return;
  }
  const int64_t line = std::max<int64_t>(0, int64_t{frame.line} + 1 - first_line);
  const int64_t column = std::max<int64_t>(0, int64_t{frame.column} + 1 - first_line);
  open_.node.kind = Node::Kind::kCode;
  // Many nodes are of one function, and one lookup is quicker than the builder's four.
  key_.assign(frame.url).append(1, '\0').append(frame.name);
  for (const int64_t number : {line, column})
    key_.append(reinterpret_cast<const char*>(&number), sizeof number);
  const auto [entry, is_new] = frames_.try_emplace(key_);
  if (is_new)
    entry->second = builder_.AddFrame(
        {name.empty() ? "(anonymous)" : name, "", PathOf(frame.url, path_), line, column, line});
  open_.node.frame = entry->second;
}

Recording RecordingParser::Take() {
  // The nested layout has seconds here, but not where a tool has converted a newer profile.
  const bool in_seconds = recording_.is_nested && recording_.deltas.empty() &&
                          (recording_.timestamps.empty() || !end_ ||
                           *end_ < static_cast<double>(recording_.timestamps.back()) / 1e6);
  const int64_t unit = in_seconds ? kSecond : kMicrosecond;
  if (start_) recording_.start = json::Scaled(*start_, unit);
  if (end_) recording_.end = json::Scaled(*end_, unit);
  start_.reset();
  end_.reset();
  open_ = {};
  outer_.clear();
  return std::exchange(recording_, {});
}

}  // namespace profconv::v8
