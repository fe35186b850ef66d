#include "report/call_graph/call_graph.h"

#include <map>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "report/call_graph/dot.h"
#include "report/call_graph/neighbours.h"
#include "report/top.h"
#include "tests/support/profile_text.h"
#include "tests/support/status_matchers.h"

namespace profconv {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;
using Rows = std::vector<std::pair<std::string, std::vector<int64_t>>>;
using Costs = std::map<std::string, int64_t>;

CallGraph GraphOf(const Rows& rows, const CallGraphOptions& options = {}) {
  Diagnostics unheard;
  return ComputeCallGraph(ProfileFromStacks(rows), unheard, options).value();
}

std::string DotOf(const Rows& rows, const DotOptions& options = {}) {
  Diagnostics unheard;
  return CallGraphAsDot(ProfileFromStacks(rows), unheard, options).value();
}

absl::string_view Name(const CallGraph& graph, CallGraph::NodeId node) {
  return graph.strings[graph.nodes[node].name];
}

// "a>b", with "|" for an inlined call and "..>" for an indirect one.
Costs CallsOf(const CallGraph& graph) {
  Costs calls;
  for (const CallGraph::Call& call : graph.calls) {
    const char* arrow = call.is_inlined ? "|" : call.is_indirect ? "..>" : ">";
    calls[absl::StrCat(Name(graph, call.caller), arrow, Name(graph, call.callee))] = call.cum[0];
  }
  return calls;
}

TEST(CallGraphTest, CountsASampleOnceInEachCall) {
  const struct {
    const char* what;
    Rows rows;
    Costs want;
  } kCases[] = {
      {"a chain", {{"a;b;c", {2}}, {"a;b", {3}}}, {{"a>b", 5}, {"b>c", 2}}},
      {"recursion", {{"a;b;b;b", {2}}}, {{"a>b", 2}, {"b>b", 2}}},
      {"mutual recursion", {{"a;b;a;b", {2}}}, {{"a>b", 2}, {"b>a", 2}}},
      {"always inlined", {{"a|b", {2}}}, {{"a|b", 2}}},
      {"inlined only sometimes", {{"a|b", {2}}, {"a;b", {1}}}, {{"a>b", 3}}},
      {"a sample of zero", {{"a;b", {0}}, {"a;c", {-4}}}, {{"a>c", -4}}},
  };
  for (const auto& c : kCases) EXPECT_EQ(CallsOf(GraphOf(c.rows)), c.want) << c.what;
}

TEST(CallGraphTest, BridgesTheFunctionsLeftOutAndMovesNoOwnCost) {
  const CallGraph graph =
      GraphOf({{"x;a;y;b", {2}}, {"a;c;z", {3}}, {"x", {9}}}, {{}, false, {"a", "b", "c"}});
  EXPECT_EQ(CallsOf(graph), (Costs{{"a..>b", 2}, {"a>c", 3}}));
  Costs flat;
  for (const CallGraph::Node& node : graph.nodes) {
    flat[std::string(graph.strings[node.name])] = node.flat[0];
  }
  EXPECT_EQ(flat, (Costs{{"a", 0}, {"b", 2}, {"c", 0}}));
  EXPECT_EQ(graph.types[0].whole, 14);
}

TEST(CallGraphTest, ChargesARecurringCallToItsOutermostLine) {
  const CallGraph graph = GraphOf({{"f:1;f:2;f:3", {5}}, {"f:2;f:3", {1}}}, {{}, true});
  Costs got;
  for (const CallGraph::Line& line : graph.lines) {
    got[absl::StrCat("flat ", line.number)] = line.flat[0];
    got[absl::StrCat("cum ", line.number)] = line.cum[0];
  }
  for (const CallGraph::Site& site : graph.sites) {
    got[absl::StrCat("call ", graph.lines[site.line].number)] = site.cum[0];
  }
  EXPECT_EQ(got, (Costs{{"flat 1", 0},
                        {"flat 2", 0},
                        {"flat 3", 6},
                        {"cum 1", 5},
                        {"cum 2", 6},
                        {"cum 3", 6},
                        {"call 1", 5},
                        {"call 2", 1}}));
}

TEST(CallGraphTest, HasTheTypesInTheOrderAskedFor) {
  Diagnostics unheard;
  const Profile profile = ProfileFromStacks({{"a", {1, 20}}}, {"samples/count", "cpu/nanoseconds"});
  ASSERT_OK_AND_ASSIGN(const CallGraph graph,
                       ComputeCallGraph(profile, unheard, {{"cpu", "samples"}}));
  EXPECT_EQ(graph.nodes[0].flat, (CallGraph::Values{20, 1}));
  EXPECT_THAT(ComputeCallGraph(profile, unheard, {{"heap"}}), FailsWith("samples, cpu"));
}

TEST(CallGraphTest, AgreesWithTopOnRandomStacks) {
  std::mt19937 random(7);
  for (int round = 0; round < 20; ++round) {
    Rows rows(30);
    for (auto& [stack, values] : rows) {
      stack = "main";
      for (size_t depth = random() % 8; depth > 0; --depth) {
        absl::StrAppend(&stack, random() % 3 == 0 ? "|f" : ";f", random() % 6);
      }
      values = {static_cast<int64_t>(random() % 100) + 1};
    }
    Diagnostics unheard;
    std::map<std::string, std::pair<int64_t, int64_t>> top;
    std::map<std::string, std::pair<int64_t, int64_t>> nodes;
    ASSERT_OK_AND_ASSIGN(const TopTable table, ComputeTop(ProfileFromStacks(rows), unheard));
    for (const TopTable::Row& row : table.rows) top[row.name] = {row.cost.flat, row.cost.cum};
    const CallGraph graph = GraphOf(rows);
    for (const CallGraph::Node& node : graph.nodes) {
      nodes[std::string(graph.strings[node.name])] = {node.flat[0], node.cum[0]};
    }
    EXPECT_EQ(nodes, top);
  }
}

TEST(NeighboursTest, ListsTheCostliestFirst) {
  const CallGraph graph = GraphOf({{"main;=a;alloc", {1}}, {"main;b|alloc", {3}}, {"main", {4}}});
  ASSERT_OK_AND_ASSIGN(const Neighbours callers,
                       FindNeighbours(graph, "alloc", Direction::kCallers));
  EXPECT_EQ(NeighboursAsCsv(graph, callers), "function,caller,cum\nalloc,b,3\nalloc,'=a,1\n");
  EXPECT_EQ(NeighboursAsCsv(graph, callers, 1), "function,caller,cum\nalloc,b,3\n");
  EXPECT_THAT(NeighboursAsText(graph, callers), ContainsRegex("3 +37.5% +75.0% +b \\(inlined\\)"));
  ASSERT_OK_AND_ASSIGN(const Neighbours callees, FindNeighbours(graph, "^m", Direction::kCallees));
  EXPECT_EQ(NeighboursAsCsv(graph, callees), "function,callee,cum\nmain,b,3\nmain,'=a,1\n");
  EXPECT_THAT(NeighboursAsText(graph, callees), ContainsRegex("4 +50.0% +50.0% +\\(its own cost"));
}

TEST(NeighboursTest, SaysWhatMayHaveBeenMeant) {
  const CallGraph graph = GraphOf({{"main;alloc", {1}}});
  EXPECT_THAT(FindNeighbours(graph, "allok", Direction::kCallers), FailsWith("\"alloc\""));
  EXPECT_THAT(FindNeighbours(graph, "(", Direction::kCallers), FailsWith("regular expression"));
}

TEST(DotTest, KeepsNamesText) {
  EXPECT_THAT(DotOf({{"\"]\\N&lt\x1b", {1}}}), HasSubstr(R"(label="\"]\\N&amp;lt\\x1b\n)"));
}

TEST(DotTest, PrefersHotFunctionsToTheLinksOfALongChain) {
  std::string chain = "main";
  for (int link = 0; link < 50; ++link) absl::StrAppend(&chain, ";link", link);
  const std::string dot =
      DotOf({{chain + ";fork;hot", {70}}, {chain + ";fork;warm", {30}}}, {"", "", 4});
  for (const char* part : {"\"main", "\"fork", "\"hot", "\"warm", "4 of 54", "style=dashed"}) {
    EXPECT_THAT(dot, HasSubstr(part));
  }
  EXPECT_THAT(dot, Not(HasSubstr("link")));
}

}  // namespace
}  // namespace profconv
