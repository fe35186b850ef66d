#include "converters/v8/v8.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "tests/support/profile_text.h"
#include "tests/support/status_matchers.h"

namespace profconv {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// The texts here have ' for ".
std::string Json(absl::string_view text) { return absl::StrReplaceAll(text, {{"'", "\""}}); }

absl::StatusOr<Profile> Convert(absl::string_view text, Diagnostics& diagnostics,
                                const ReadOptions& options = {}) {
  Input input = Input::FromBytes(Json(text), "in");
  return ConvertV8(input, diagnostics, options);
}

constexpr absl::string_view kNodes =
    "'nodes':[{'id':1,'callFrame':{'functionName':'(root)'},'children':[2,4]},"
    "{'id':2,'callFrame':{'functionName':'a','url':'file:///my%20app/a.js','lineNumber':4,"
    "'columnNumber':0},'hitCount':1,'children':[3]},"
    "{'id':3,'callFrame':{'functionName':''},'hitCount':2},"
    "{'id':4,'callFrame':{'functionName':'(idle)'},'hitCount':1}]";

std::string Flat(absl::string_view rest) { return absl::StrCat("{", kNodes, ",", rest, "}"); }

std::string Chunk(int time, absl::string_view data) {
  return absl::StrCat("{'name':'ProfileChunk','ph':'P','pid':7,'tid':99,'id':'0x1','ts':", time,
                      ",'args':{'data':", data, "}}");
}

TEST(V8Test, GivesEachLayoutsCosts) {
  const struct {
    const char* what;
    std::string text;
    Stacks want;
  } kCases[] = {
      {"a sample lasts until the next, and the last until the end",
       Flat("'startTime':100,'endTime':200,'samples':[2,3,4,3],'timeDeltas':[50,10,20,5]"),
       {{"a:5", {10000, 1}}, {"a:5;(anonymous)", {35000, 2}}}},
      {"a negative delta reorders",
       Flat("'startTime':0,'endTime':40,'samples':[2,3],'timeDeltas':[30,-20]"),
       {{"a:5", {10000, 1}}, {"a:5;(anonymous)", {20000, 1}}}},
      {"fractions of a clock since 1970",
       Flat("'startTime':1700000000000000.5,'endTime':1700000000000003,'samples':[2],"
            "'timeDeltas':[0.25]"),
       {{"a:5", {2250, 1}}}},
      {"hits share the duration",
       Flat("'startTime':0,'endTime':40"),
       {{"a:5", {10000, 1}}, {"a:5;(anonymous)", {20000, 2}}}},
      {"nodes in any order, with any ids",
       "{'samples':[9000],'nodes':[{'id':9000,'parent':-5,'callFrame':{'functionName':'b'}},"
       "{'id':-5,'callFrame':{'functionName':'a'}}]}",
       {{"a;b", {1}}}},
      {"the old layout has seconds, and lines from 1",
       "{'head':{'functionName':'(root)','lineNumber':0,'id':1,'children':[{'functionName':'a',"
       "'lineNumber':5,'id':2}]},'startTime':1,'endTime':1.25,'samples':[2,2],"
       "'timestamps':[1100000,1200000]}",
       {{"a:5", {150000000, 2}}}},
      {"a heap's samples are not counted again",
       "{'head':{'callFrame':{'functionName':'(root)'},'selfSize':0,'children':[{'children':["
       "{'callFrame':{'functionName':'b'},'selfSize':32}],'callFrame':{'functionName':'a'},"
       "'selfSize':8}]},'samples':[{'size':32,'nodeId':3}]}",
       {{"a", {8}}, {"a;b", {32}}}},
      {"a whole profile in a trace that lacks its bracket",
       absl::StrCat("[{'name':'CpuProfile','ph':'I','args':{'data':{'cpuProfile':",
                    Flat("'startTime':0,'endTime':9,'samples':[2],'timeDeltas':[1]"), "}}},\n"),
       {{"a:5", {8000, 1}}}},
  };
  for (const auto& c : kCases) {
    SCOPED_TRACE(c.what);
    EXPECT_EQ(ProbeV8({Json(c.text), true}), Confidence::kLikely);
    for (const bool timeline : {false, true}) {
      CollectedDiagnostics said;
      ASSERT_OK_AND_ASSIGN(const Profile profile, Convert(c.text, said, {0, timeline}));
      EXPECT_EQ(StacksOf(profile, kWithLines), c.want);
      EXPECT_THAT(said.warnings(), IsEmpty());
    }
  }
}

TEST(V8Test, KeepsTimesAndPaths) {
  CollectedDiagnostics said;
  ASSERT_OK_AND_ASSIGN(
      const Profile profile,
      Convert(Flat("'startTime':100,'endTime':200,'samples':[2,4,3],'timeDeltas':[50,10,20]"), said,
              {0, true}));
  EXPECT_THAT(SampleTypesOf(profile), ElementsAre("cpu/nanoseconds", "samples/count"));
  ASSERT_EQ(profile.timeline.events().size(), 2);
  EXPECT_EQ(profile.timeline.events()[0].time, 150000);
  EXPECT_EQ(profile.timeline.events()[1].time, 180000);
  EXPECT_EQ(profile.duration_nanos, 100000);
  EXPECT_EQ(profile.strings[profile.functions[0].file], "/my app/a.js");
  EXPECT_THAT(said.notes(), ElementsAre("in: left out 1 idle sample"));
}

TEST(V8Test, JoinsChunksByTimeOnTheProfiledThread) {
  const std::string text = absl::StrCat(
      "{'traceEvents':[", Chunk(30, "{'cpuProfile':{'samples':[3]},'timeDeltas':[4]}"), ",",
      Chunk(20, absl::StrCat("{'cpuProfile':", Flat("'samples':[2]"), ",'timeDeltas':[1]}")), ",",
      Chunk(40, "{'endTime':17}"), ",", Chunk(35, "null"),
      ",{'name':'Other','id':{},'args':{'data':{'startTime':'noon'}}},"
      "{'name':'Profile','pid':7,'tid':8,'id':'0x1','args':{'data':{'startTime':10}}},"
      "{'name':'thread_name','ph':'M','pid':7,'tid':8,'args':{'name':'main'}}]}");
  CollectedDiagnostics said;
  ASSERT_OK_AND_ASSIGN(const Profile profile, Convert(text, said));
  EXPECT_EQ(StacksOf(profile, kWithLabels),
            (Stacks{{"a {pid=7 pid,tid=8 tid,thread_comm=main}", {4000, 1}},
                    {"a;(anonymous) {pid=7 pid,tid=8 tid,thread_comm=main}", {2000, 1}}}));
  EXPECT_THAT(said.warnings(), IsEmpty());
}

TEST(V8Test, UsesWhatIsWholeWithAWarning) {
  const struct {
    const char* rest;
    const char* warning;
    Stacks want;
  } kCases[] = {
      {"'startTime':0,'endTime':99,'samples':[2,2,3],'timeDeltas':[1,2,3",
       "in: is cut short at byte",
       {{"a", {4000, 2}}}},
      {"'startTime':0,'endTime':4,'samples':[2,2",
       "in: is cut short at byte",
       {{"a", {1000, 1}}, {"a;(anonymous)", {2000, 2}}}},
      {"'samples':[2,77]}", "1 sample whose node is missing", {{"a", {1}}}},
  };
  for (const auto& c : kCases) {
    SCOPED_TRACE(c.rest);
    CollectedDiagnostics said;
    ASSERT_OK_AND_ASSIGN(const Profile profile,
                         Convert(absl::StrCat("{", kNodes, ",", c.rest), said));
    EXPECT_EQ(StacksOf(profile), c.want);
    EXPECT_THAT(said.warnings(), ::testing::Contains(HasSubstr(c.warning)));
  }
}

TEST(V8Test, SaysWhyItRefuses) {
  const struct {
    const char* text;
    const char* error;
  } kCases[] = {
      {"", "in: is empty"},
      {"{'a':1}", "in: is not a V8 profile"},
      {"{'snapshot':{'meta':{}},'nodes':[1,2]}", "in: is a heap snapshot"},
      {"[{'name':'paint','ph':'X'}]", "in: is a trace that holds no CPU profile"},
      {"{'nodes':[{'id':1,'children':[2]},{'id':2,'children':[1]}]}", "its own ancestor"},
      {"{'nodes':[{'id':[]}]}", "in: has an unexpected array in \"id\" at byte"},
      {"{'head':{'selfSize':1,'children':[{", "in: is cut short at byte 35"},
  };
  for (const auto& c : kCases) {
    Diagnostics quiet;
    EXPECT_THAT(Convert(c.text, quiet), FailsWith(c.error));
  }
}

TEST(V8Test, ReadsAVeryDeepTree) {
  constexpr size_t kDepth = 20000;
  std::string text = "{'head':";
  for (size_t i = 1; i < kDepth; ++i) text += "{'children':[";
  text += "{'selfSize':1}";
  for (size_t i = 1; i < kDepth; ++i) text += "]}";
  Diagnostics quiet;
  ASSERT_OK_AND_ASSIGN(const Profile profile, Convert(text + "}", quiet));
  EXPECT_EQ(profile.samples.stack(0).size(), kDepth);
}

}  // namespace
}  // namespace profconv
