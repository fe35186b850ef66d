#include "converters/speedscope/speedscope.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "tests/support/profile_text.h"
#include "tests/support/status_matchers.h"

namespace profconv {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

// The texts here have ' for ".
absl::StatusOr<Profile> Convert(absl::string_view text, Diagnostics& diagnostics,
                                const ReadOptions& options = {}) {
  Input input = Input::FromBytes(absl::StrReplaceAll(text, {{"'", "\""}}), "in");
  return ConvertSpeedscope(input, diagnostics, options);
}

std::string File(absl::string_view profiles, absl::string_view names = "a|b|c") {
  return absl::StrCat("{'profiles':[", profiles, "],'shared':{'frames':[{'name':'",
                      absl::StrReplaceAll(names, {{"|", "','line':null},{'name':'"}}), "'}]}}");
}

// "O0@1 C0@3" opens frame 0 at the time 1, and closes it at 3.
std::string Evented(absl::string_view events, absl::string_view unit = "nanoseconds") {
  const std::string list =
      absl::StrJoin(absl::StrSplit(events, ' '), ",", [](std::string* out, absl::string_view e) {
        absl::StrAppend(out, "{'type':'", e.substr(0, 1), "','frame':", e.substr(1, 1),
                        ",'at':", e.substr(3), "}");
      });
  return absl::StrCat("{'events':[", list, "],'endValue':10,'unit':'", unit, "'}");
}

TEST(SpeedscopeTest, SumsWeightsAndSpans) {
  const struct {
    const char* what;
    std::string profiles;
    Stacks want;
    size_t warnings = 0;
  } kCases[] = {
      {"seconds are scaled before rounding",
       "{'samples':[[0,1],[],[0,1],[0]],'weights':[0.01,5,0.01,1e-7],'unit':'seconds'}",
       {{"a;b", {20000000}}, {"a", {100}}}},
      {"fractions of a count add up",
       "{'unit':'none','weights':[0.4,0.4,0.4,0.4,0.4],'samples':[[0],[0],[0],[0],[0]]}",
       {{"a", {2}}}},
      {"units are not mixed",
       "{'unit':'bytes','samples':[[0]],'weights':[8]},"
       "{'unit':'milliseconds','samples':[[0]],'weights':[1]}",
       {{"a", {8, 1000000}}}},
      {"a sample without a weight", "{'samples':[[0],[1]],'weights':[1]}", {{"a", {1}}}, 1},
      {"spans", Evented("O0@1 O1@2 C1@5 C0@6 O2@8 C2@9"), {{"a", {2}}, {"a;b", {3}}, {"c", {1}}}},
      {"times are rounded, not spans", Evented("O0@0 O0@0.4 C0@0.8 C0@1.2"), {{"a;a", {1}}}},
      {"the end closes what is open", Evented("O0@4"), {{"a", {6}}}},
      {"closes in the wrong order",
       Evented("O1@0 O0@0 O1@0 C0@2 C1@2 C1@3"),
       {{"b;a;b", {2}}, {"b", {1}}},
       1},
      {"a close is missing", Evented("O0@0 O1@0 C0@2 O2@5 C2@6"), {{"a;b", {2}}, {"c", {1}}}, 1},
      {"time goes back", Evented("O0@0 O1@5 C1@3 C0@7"), {{"a", {7}}}, 1},
  };
  for (const auto& c : kCases) {
    SCOPED_TRACE(c.what);
    for (const bool timeline : {false, true}) {
      CollectedDiagnostics said;
      ASSERT_OK_AND_ASSIGN(const Profile profile, Convert(File(c.profiles), said, {0, timeline}));
      EXPECT_EQ(StacksOf(profile), c.want);
      EXPECT_EQ(said.warnings().size(), c.warnings);
    }
  }
}

TEST(SpeedscopeTest, KeepsTheTimesOfEvents) {
  Diagnostics quiet;
  ASSERT_OK_AND_ASSIGN(const Profile profile,
                       Convert(File(Evented("O0@1 C0@2 O1@7", "microseconds")), quiet, {0, true}));
  ASSERT_EQ(profile.timeline.events().size(), 2);
  EXPECT_EQ(profile.timeline.events()[1].time, 7000);
  EXPECT_EQ(profile.timeline.events()[1].weight, 3000);
}

TEST(SpeedscopeTest, ReadsWhatProducersPutInNames) {
  const struct {
    const char* profile;
    const char* frames;
    const char* want;
  } kCases[] = {
      {R"(Process 7 Thread 0x1F \'Main\')", "<module>|f|g",
       "<module>;f;g {pid=7 pid,tid=31 tid,thread_comm=Main}"},
      {"CPU profile for app --key=secret", R"(process 7:\'python app --key=secret\'|f|g)",
       "process 7:\"python\";f;g"},
      {"Thread (9)", "Process64 app (7) Args: --key=secret|App!Shop.Pay(int32)|CPU_TIME",
       "Shop.Pay {pid=7 pid,tid=9 tid,code=managed}"},
      {"Wall time profile for 7:0:9", "a|b|c", "a;b;c {pid=7 pid,tid=9 tid}"},
  };
  for (const auto& c : kCases) {
    const std::string text = File(
        absl::StrCat("{'name':'", c.profile, "','samples':[[0,1,2]],'weights':[1]}"), c.frames);
    Diagnostics quiet;
    ASSERT_OK_AND_ASSIGN(const Profile profile, Convert(text, quiet));
    EXPECT_EQ(StacksOf(profile, kWithLabels), (Stacks{{c.want, {1}}}));
    for (StringId id = 0; id < profile.strings.size(); ++id) {
      EXPECT_EQ(profile.strings[id].find("secret"), absl::string_view::npos);
    }
    for (const Function& function : profile.functions) {
      EXPECT_NE(function.name, function.system_name);  // pprof would erase "<module>".
    }
  }
}

TEST(SpeedscopeTest, KeepsWallAndCpuTimeApart) {
  constexpr absl::string_view kRest = "','unit':'nanoseconds','samples':[[0]],'weights':[3]}";
  Diagnostics quiet;
  ASSERT_OK_AND_ASSIGN(const Profile profile,
                       Convert(File(absl::StrCat("{'name':'CPU time profile for 1:2", kRest,
                                                 ",{'name':'Wall time profile for 1:2", kRest)),
                               quiet));
  EXPECT_THAT(SampleTypesOf(profile), ElementsAre("cpu/nanoseconds", "time/nanoseconds"));
}

TEST(SpeedscopeTest, UsesACutFileWhoseFramesCameFirst) {
  CollectedDiagnostics said;
  ASSERT_OK_AND_ASSIGN(const Profile profile,
                       Convert("{'shared':{'frames':[{'name':'a'}]},'profiles':[{'unit':'none',"
                               "'samples':[[0],[0]],'weights':[3,12",
                               said));
  EXPECT_EQ(StacksOf(profile), (Stacks{{"a", {3}}}));
  EXPECT_THAT(said.warnings(), ElementsAre(HasSubstr("in: is cut short at byte")));
}

TEST(SpeedscopeTest, SaysWhyItRefuses) {
  const struct {
    std::string text;
    const char* error;
  } kCases[] = {
      {"{}", "in: is not a speedscope file"},
      {File("{'samples':[[3]],'weights':[1]}"), "in: refers to frame 3 but has 3 frames"},
      {File("{'samples':[[-1]],'weights':[1]}"), "in: refers to frame -1"},
      {File("{'unit':'joules'}"), "in: has the unknown unit \"joules\" at byte"},
      {File(Evented("X0@1")), "neither opens nor closes"},
      {"{'profiles':[{'unit':'none','samples':[[0]],'weights':[1]}],'sha", "in: is cut short"},
  };
  for (const auto& c : kCases) {
    Diagnostics quiet;
    EXPECT_THAT(Convert(c.text, quiet), FailsWith(c.error));
  }
}

}  // namespace
}  // namespace profconv
