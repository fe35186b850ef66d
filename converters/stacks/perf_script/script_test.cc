#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "converters/stacks/stacks.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/stacks/conversion.h"
#include "tests/support/profile_text.h"

namespace profconv {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr absl::string_view kChains =
    "app 4021/4022 [001]  70.000100:     250000 cpu-clock:pppH:\n"
    "\tffffffff81000010 clear_page+0x10 ([kernel.kallsyms])\n"
    "\tffffffff81000200 page_fault+0x20 ([kernel.kallsyms])\n"
    "\t            9100 memset+0x8 (/lib/libc.so.6)\n"
    "\t            1200 fill+0x4 (inlined)\n"
    "\t            1200 main+0x40 (/bin/app)\n"
    "\n"
    "Web Content 77/77 [000]  70.500100:     750000 cpu-clock:pppH:\n"
    "\t    7f0000001000 LazyCompile:*f (a) /x.js:1+0x5 (/tmp/perf-77.map)\n"
    "\t            3300 [unknown] (/bin/app (deleted))\n"
    "\t              10 [unknown] ([unknown])\n"
    "\n";
constexpr char kFirstStack[] = "main|fill;memset;page_fault;clear_page";
constexpr char kHeading[] = "app 1 1.000000: 1 cycles:\n";

Profile Convert(absl::string_view text, const StacksOptions& options = {}) {
  const Converted got = ConvertText(ConvertStacks, text, options);
  EXPECT_EQ(got.problems(), "") << text;
  return got.profile;
}

// Each location as "ADDRESS FILE".
std::vector<std::string> PlacesOf(const Profile& profile) {
  std::vector<std::string> places;
  for (LocationId id = 0; id < profile.locations.size(); ++id) {
    const Location& at = profile.locations[id];
    places.push_back(absl::StrCat(
        absl::Hex(at.address.value()), " ",
        at.mapping == kNoMapping ? "" : profile.strings[profile.mappings[at.mapping].file]));
  }
  return places;
}

TEST(ScriptTest, GivesTheTypesFramesAndMappingsOfARecording) {
  const Profile profile = Convert(kChains);
  EXPECT_THAT(SampleTypesOf(profile),
              ElementsAre("cpu-clock:pppH_sample/count", "cpu-clock:pppH_event/nanoseconds"));
  EXPECT_EQ(profile.DefaultSampleType(), 1);
  EXPECT_EQ(profile.duration_nanos, 500'000'000);
  EXPECT_EQ(StacksOf(profile, kWithLabels),
            (Stacks{{absl::StrCat(kFirstStack, " {comm=app}"), {1, 250000}},
                    {"0xf;0x32ff;LazyCompile:*f (a) /x.js:1 {comm=Web Content}", {1, 750000}}}));
  EXPECT_THAT(
      PlacesOf(profile),
      ElementsAre("ffffffff81000010 [kernel.kallsyms]", "ffffffff810001ff [kernel.kallsyms]",
                  "9100 /lib/libc.so.6", "11ff /bin/app", "7f0000001000 /tmp/perf-77.map",
                  "32ff /bin/app (deleted)", "f "));
  EXPECT_EQ(profile.strings[profile.mappings[0].file], "/bin/app");
  EXPECT_TRUE(profile.timeline.empty());
}

TEST(ScriptTest, GivesTheLabelsThatAreAskedFor) {
  const StacksOptions options = {{StacksLabel::kPid, StacksLabel::kTid, StacksLabel::kCpu}};
  EXPECT_EQ(StacksOf(Convert("a 7/8 [001] 1.000000: cycles:\n\t 40 f\n", options), kWithLabels),
            (Stacks{{"f {pid=7 pid,tid=8 tid,cpu=1 cpu}", {1}}}));
  EXPECT_THAT(ConvertText(ConvertStacks, kHeading, options).warnings, HasSubstr("-F +pid"));
}

TEST(ScriptTest, PutsTimesInTheTimelineInOrder) {
  StacksOptions options;
  options.timeline = true;
  const Profile profile =
      Convert("a 7 3.000000: 5 cycles:\n\t 40 f\n\na 8 2.000000001: 6 cycles:\n\t 40 f\n", options);
  EXPECT_EQ(profile.samples.size(), 1);
  std::vector<std::string> events;
  const Timeline& timeline = profile.timeline;
  for (const Timeline::Event& event : timeline.events()) {
    const Thread& thread = timeline.threads()[timeline.thread(event)];
    events.push_back(absl::StrCat(event.time, " ", thread.name, thread.tid.value_or(0), " ",
                                  timeline.value(event, 1)));
  }
  EXPECT_THAT(events, ElementsAre("2000000001 a8 6", "3000000000 a7 5"));
}

TEST(ScriptTest, TellsInlinedFramesOfOneAddressFromRecursion) {
  // Leaf first. A star is perf's mark of an inlined frame, and a number is a source line.
  const struct {
    const char* what;
    const char* frames;
    const char* want;
  } kCases[] = {
      {"inlined", "a* b* c", "c|b|a"},
      {"recursion", "a a a", "a;a;a"},
      {"recursion through an inlined one", "a* b a* b", "b|a;b|a"},
      {"the outer one has another name in DWARF", "a* b*", "b|a"},
      {"the inner one got the symbol's name", "a b*", "b|a"},
      {"that, and recursion", "a b* a b*", "b|a;b|a"},
      {"unmarked, on different lines", "a11 a38", "a:38|a:11"},
      {"that, and recursion", "a11 a38 a11 a38", "a:38|a:11;a:38|a:11"},
      {"unmarked, on one line", "a38 a38", "a:38;a:38"},
  };
  for (const auto& c : kCases) {
    SCOPED_TRACE(c.what);
    std::string text = kHeading;
    for (const absl::string_view frame : absl::StrSplit(c.frames, ' ')) {
      absl::StrAppend(&text, "\t 40 ", frame.substr(0, 1),
                      frame.back() == '*' ? " (inlined)\n" : " (/bin/app)\n");
      if (frame.size() > 2) absl::StrAppend(&text, "  app.cc:", frame.substr(1), "\n");
    }
    EXPECT_EQ(StacksOf(Convert(text), kWithLines), (Stacks{{c.want, {1, 1}}}));
  }
}

TEST(ScriptTest, TellsABinaryFromTheEndOfAName) {
  const struct {
    const char* frame;
    const char* name;
    const char* place;
  } kCases[] = {
      {"f (libz.so.1)", "f", "40 libz.so.1"},
      {"f (int) (xfs.ko)", "f (int)", "40 xfs.ko"},
      {"f+0x1 (/usr/lib/debug/boot/vmlinux-6.1.0)", "f", "40 [kernel.kallsyms]"},
      {"f+0x1 (/bin/app)g+0x2(/bin/app)/f+0x0(/bin/app)/P/-/-/4/", "f", "40 /bin/app"},
      {"f (x.socket)", "f (x.socket)", "40 "},
  };
  for (const auto& c : kCases) {
    const Profile profile = Convert(absl::StrCat(kHeading, "\t 40 ", c.frame, "\n"));
    EXPECT_EQ(StacksOf(profile), (Stacks{{c.name, {1, 1}}}));
    EXPECT_THAT(PlacesOf(profile), ElementsAre(c.place));
  }
}

TEST(ScriptTest, TakesNoOtherFieldForAFrameAndNoThreadForAComment) {
  const struct {
    const char* what;
    const char* sample;
    const char* want;
  } kCases[] = {
      {"a physical address", "a 1 1.000000: e:\n\t 40 f (/a)\n        2753d000\n", "f {comm=a}"},
      {"page sizes", "a 1 1.000000: e:\n\t 40 f (/a)\n               0 4K N/A\n", "f {comm=a}"},
      {"named branches", "a 1 1.000000: e:\n\t 40 f (/a)\nf+0x1/g+0x0/P/-/-/0/  \n", "f {comm=a}"},
      {"registers", "a 1 1.000000: e:\n\t 40 f (/a)\n ABI:2    AX:0x1 \n", "f {comm=a}"},
      {"a traced branch",
       "a 4100 1.000000: branches:               40 f (/a) =>               90 g (/a)\n",
       "f {comm=a}"},
      {"source lines",
       "a 1 1.000000: e:\n\t 40 f+0x4\n  u.h:12 (inlined)\n\t 40 g+0x4 (/a)\n"
       "  /m.c:30 (discriminator 2)\n\t 90 h+0x4 (/a)\n  a[90]\n\n",
       "h;g:30|f:12 {comm=a}"},
      {"no indentation or binaries", "a 1 1.000000: e:\n11bc f+0x1\n107d g+0x2\n\n",
       "g;f {comm=a}"},
      {"a thread like a comment", "# 1 w 1 1.000000: e:\n\t 40 f (/a)\n\n", "f {comm=# 1 w}"},
  };
  for (const auto& c : kCases) {
    SCOPED_TRACE(c.what);
    EXPECT_EQ(StacksOf(Convert(absl::StrCat(c.sample, c.sample)), {true, true}),
              (Stacks{{c.want, {2}}}));
  }
}

TEST(ScriptTest, TheHeaderOrdersTheEvents) {
  constexpr char kSamples[] = "x 1 1.000000: 5 c:\nx 1 1.000000: 5 c:\nx 1 1.000000: 7 b:\n";
  const Profile profile =
      Convert(absl::StrCat("# ========\n# hostname : web3\n# event : name = a, , size = 128\n"
                           "# event : name = b, , size = 128\n# event : name = c, , size = 128\n",
                           kSamples));
  EXPECT_EQ(StacksOf(profile), (Stacks{{"", {0, 0, 1, 7, 2, 10}}}));
  EXPECT_EQ(profile.strings[profile.default_sample_type], "b_event");
  EXPECT_THAT(CommentsOf(profile), ElementsAre("host: web3"));
  const Profile headless = Convert(kSamples);
  EXPECT_EQ(headless.strings[headless.default_sample_type], "c_event");
}

TEST(ScriptTest, KeepsTheProgramsArgumentsOnlyOnRequest) {
  const std::string text = absl::StrCat(
      "# ========\n# cmdline : /usr/bin/perf record -g ./shop --password=hunter2\n"
      "hunter3\n# ========\n",
      kChains);
  for (const bool keep : {false, true}) {
    StacksOptions options;
    options.keep_arguments = keep;
    const std::string all = DumpProfile(Convert(text, options));
    EXPECT_THAT(all, HasSubstr("record -g ./shop"));
    EXPECT_EQ(absl::StrContains(all, "hunter"), keep);
  }
}

TEST(ScriptTest, ReadsItAsPeopleSaveAndPasteIt) {
  std::vector<std::string> texts = WaysOfSaving(kChains);
  for (const char* indent : {"        ", "  ", ""}) {
    texts.push_back(absl::StrReplaceAll(kChains, {{"\t              ", indent},
                                                  {"\t            ", indent},
                                                  {"\t    ", indent},
                                                  {"\t", indent}}));
  }
  texts.push_back("    " + absl::StrReplaceAll(kChains, {{"\n", "\n    "}, {"\t", "        "}}));
  texts.push_back(absl::StrReplaceAll(kChains, {{"app 4", "app\t4"}}));
  texts.push_back(absl::StrReplaceAll(kChains, {{"\n\n", "\n"}}));
  for (const std::string& text : texts) {
    EXPECT_EQ(DumpProfile(Convert(text)), DumpProfile(Convert(kChains))) << text;
  }
}

TEST(ScriptTest, KeepsWhatIsWholeAndSaysWhatIsNot) {
  const Stacks first = {{kFirstStack, {1, 250000}}};
  const Stacks both = StacksOf(Convert(kChains));
  const struct {
    std::string text;
    const char* warning;
    Stacks want;
  } kCases[] = {
      {std::string(kChains.substr(0, kChains.find("Compile"))), "is cut short", first},
      {std::string(kChains.substr(0, kChains.rfind("clock:pppH"))), "is cut short", first},
      {absl::StrCat("Failed to open /bin/x, continuing\n", kChains), "in:1: left out 1 line", both},
      {absl::StrCat(kChains, "app 1 [000] 71.000000: PERF_RECORD_LOST lost 12\n"),
       "lost 12 records", both},
  };
  for (const auto& c : kCases) {
    const Converted got = ConvertText(ConvertStacks, c.text);
    EXPECT_THAT(got.warnings, HasSubstr(c.warning));
    EXPECT_EQ(StacksOf(got.profile), c.want) << c.text;
  }
  for (const std::string& text : WaysOfDamage(kChains)) {
    const Converted got = ConvertText(ConvertStacks, text);
    EXPECT_NE(got.profile.sample_types.empty(), got.status.ok()) << text;
  }
}

TEST(ScriptTest, RefusesTooManyEvents) {
  std::string text;
  for (int i = 0; i < 3000; ++i) absl::StrAppend(&text, "app 1 1.000000: 1 e", i, ":\n");
  EXPECT_THAT(ConvertText(ConvertStacks, text).problems(), HasSubstr("in:2049: past the limit"));
}

}  // namespace
}  // namespace profconv
