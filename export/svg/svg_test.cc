#include "export/svg/svg.h"

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "export/svg/layout.h"
#include "export/svg/xml_text.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "report/stacks.h"
#include "tests/support/profile_text.h"
#include "tests/support/random_profile.h"
#include "tests/support/status_matchers.h"

namespace profconv {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

std::string PictureOf(const Profile& profile) {
  Diagnostics diagnostics;
  StringSink sink;
  EXPECT_OK(WriteSvg(profile, sink, diagnostics));
  return sink.bytes();
}

TEST(SvgTest, TheBoxesOfRandomProfilesSpellTheirStacksAndTotals) {
  for (uint64_t seed = 0; seed < 10; ++seed) {
    const Profile profile = RandomProfile(seed);
    Diagnostics ignored;
    const StackTable stacks(profile, ignored);
    std::map<std::string, double> wanted;
    for (size_t sample = 0; sample < profile.samples.size(); ++sample) {
      const auto value = static_cast<double>(profile.samples.value(sample, 0));
      if (value == 0) continue;
      std::vector<FrameId> frames;
      stacks.Expand(sample, frames);
      std::string path;
      wanted[path] += value;
      for (const FrameId frame : frames) {
        wanted[path += absl::StrCat(";", stacks.frames()[frame].name)] += value;
      }
    }
    // A box's parent is the one that is above it.
    const std::vector<svg::Box> boxes = svg::LayOut(profile, stacks, 0, 0, 1000).boxes;
    std::vector<std::string> paths(boxes.size());
    std::map<std::string, double> got;
    for (size_t at = 0; at < boxes.size(); ++at) {
      for (size_t above = 0; above < at; ++above) {
        if (boxes[above].depth + 1 != boxes[at].depth || boxes[above].left > boxes[at].left)
          continue;
        paths[at] = absl::StrCat(paths[above], ";", boxes[at].name);
      }
      got[paths[at]] = boxes[at].width();
    }
    EXPECT_EQ(got, wanted);
  }
}

TEST(SvgTest, SaysWhatEachBoxCosts) {
  const std::string picture = PictureOf(ProfileFromStacks(
      {{"main;f", {2000}}, {"main|f", {1000}}, {"main;g", {1000}}}, {"cpu/milliseconds"}));
  EXPECT_THAT(picture, HasSubstr(">cpu: 4.00s<"));
  EXPECT_THAT(picture, HasSubstr(R"(<title>f (3.00s, 75.0%)</title><rect x="12.00" y="94" )"
                                 R"(width="881.40")"));
}

TEST(SvgTest, MarksTheFunctionsThatADifferenceAddsOrRemoves) {
  const std::string picture = PictureOf(ProfileFromStacks({
      {"main;added", {15}},
      {"main;grew", {52}},
      {"main;moved", {30}},
      {"main;removed {pprof::base=true}", {-20}},
      {"main;grew {pprof::base=true}", {-50}},
      {"main;grew;moved {pprof::base=true}", {-30}},
  }));
  EXPECT_THAT(picture, HasSubstr("<title>new: added (0 to 15: +15, +15.0%)<"));
  EXPECT_THAT(picture, HasSubstr("<title>gone: removed (20 to 0: -20, -20.0%)<"));
  EXPECT_THAT(picture, HasSubstr("<title>moved (0 to 30: +30, +30.0%)<"));
  EXPECT_THAT(picture, HasSubstr(">samples: -3, -3.0% ("));
}

TEST(SvgTest, LeavesOutWhatCannotBeSeen) {
  EXPECT_THAT(PictureOf(ProfileFromStacks({{"wide", {100'000}}, {"thin", {1}}})),
              Not(HasSubstr("thin")));
  EXPECT_THAT(PictureOf(ProfileFromStacks({{"f", {0}}})), HasSubstr(">No samples<"));
  CollectedDiagnostics said;
  StringSink sink;
  const std::string deep = absl::StrJoin(std::vector<std::string>(1000, "f"), ";");
  ASSERT_OK(WriteSvg(ProfileFromStacks({{deep, {1}}}), sink, said));
  EXPECT_THAT(said.notes(), ElementsAre(HasSubstr("first 1000 rows")));
}

TEST(SvgTest, NamesStayTextAndFitTheirBoxes) {
  const struct {
    const char* what;
    const char* name;
    size_t columns;
    const char* want;
  } kCases[] = {
      {"markup", "</svg>&]]>", 20, "&lt;/svg&gt;&amp;]]&gt;"},
      {"what XML cannot hold", "\a\xef\xbf\xbf", 20, "\\x07\\uffff"},
      {"a name that just fits", "a::parse", 8, "a::parse"},
      {"scopes go first", "app::detail::parse", 14, "…detail::parse"},
      {"and then the end", "app::parse_options", 8, "parse_o…"},
      {"no scope inside a template", "map<a::b>::find", 8, "map&lt;a::…"},
      {"a letter is not split", "größe und mehr", 4, "grö…"},
      {"wide letters take two columns", "計算計算", 6, "計算…"},
  };
  for (const auto& c : kCases) EXPECT_EQ(svg::XmlName(c.name, c.columns), c.want) << c.what;
}

}  // namespace
}  // namespace profconv
