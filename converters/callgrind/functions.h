#ifndef PROFCONV_CONVERTERS_CALLGRIND_FUNCTIONS_H_
#define PROFCONV_CONVERTERS_CALLGRIND_FUNCTIONS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "converters/callgrind/header.h"
#include "converters/graph/cost_graph.h"
#include "profile/named_builder.h"
#include "profile/string_table.h"

namespace profconv::callgrind {

// The names of one kind: objects, files or functions. Equal texts have one id, and "???" has 0.
class Names {
 public:
  // Reads "(7) TEXT", which also defines the number 7, or "(7)", or "TEXT". Gives nothing for a
  // number that is not defined.
  std::optional<StringId> Read(absl::string_view value);

  absl::string_view operator[](StringId id) const { return texts_[id]; }
  size_t size() const { return texts_.size(); }

 private:
  StringTable texts_;
  absl::flat_hash_map<uint64_t, StringId> by_number_;
};

// Gives each function of the file its node in the graph, and each of its lines a location.
class Functions {
 public:
  Functions(Producer producer, NamedBuilder& builder, graph::CostGraph& graph)
      : producer_(producer), builder_(builder), graph_(graph) {}

  Names& objects() { return objects_; }
  Names& files() { return files_; }
  Names& symbols() { return symbols_; }

  // Valgrind's symbols "f'2" and "f'caller" are f at a level of recursion and in a context. They
  // have nodes of their own, which makes for better stacks, but the locations of f.
  graph::Node NodeOf(StringId object, StringId file, StringId symbol);

  // `file` differs from the function's own in inlined code.
  LocationId LocationOf(graph::Node node, StringId file, int64_t line);

  // Some producers give no file for a callee. Where the callee so has no lines of its own, this
  // sends its calls to the one function of that name that has.
  void MatchCalleesByName();

 private:
  struct NodeInfo {
    StringId object = 0;
    StringId symbol = 0;
    bool has_lines = false;
    StringId function = 0;  // In plain_symbols_, once it has lines.
  };

  LocationId AddLocation(const NodeInfo& node, StringId file, int64_t line);

  const Producer producer_;
  NamedBuilder& builder_;
  graph::CostGraph& graph_;
  Names objects_;
  Names files_;
  Names symbols_;
  StringTable plain_symbols_;
  std::vector<NodeInfo> nodes_ = {NodeInfo()};
  absl::flat_hash_map<std::tuple<StringId, StringId, StringId>, graph::Node> node_numbers_;
  absl::flat_hash_map<std::tuple<StringId, StringId, StringId, int64_t>, LocationId> locations_;
  absl::flat_hash_map<StringId, std::string> short_names_;  // By plain symbol.
};

}  // namespace profconv::callgrind

#endif  // PROFCONV_CONVERTERS_CALLGRIND_FUNCTIONS_H_
