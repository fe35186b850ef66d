// What the page holds. tests/flame tries what it does, in browsers.

#include "report/flame/flame.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "report/flame/stack_tree.h"
#include "report/stacks.h"
#include "tests/support/profile_text.h"
#include "tests/support/random_profile.h"
#include "tests/support/status_matchers.h"

namespace profconv {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

std::string PageOf(const Profile& profile, const FlameOptions& options = {}) {
  Diagnostics ignored;
  return FlameGraph(profile, ignored, options).value();
}

TEST(StackTreeTest, GivesEachDistinctStackOneNodeThatSpellsIt) {
  for (uint64_t seed = 0; seed < 10; ++seed) {
    const Profile profile = RandomProfile(seed, {300});
    Diagnostics ignored;
    const StackTable stacks(profile, ignored);
    const auto key_of = [&](FrameId frame) { return stacks.frames()[frame].name % 3; };
    flame::StackTree tree(stacks, key_of);
    std::map<std::vector<uint32_t>, flame::NodeId> nodes;
    for (size_t sample = 0; sample < profile.samples.size(); ++sample) {
      std::vector<uint32_t> wanted;
      stacks.Expand(sample, wanted);
      std::transform(wanted.begin(), wanted.end(), wanted.begin(), key_of);
      const flame::NodeId leaf = tree.Add(sample);
      std::vector<uint32_t> got;
      for (flame::NodeId at = leaf; at != flame::kRoot; at = tree.nodes()[at].parent) {
        got.insert(got.begin(), tree.nodes()[at].key);
      }
      ASSERT_EQ(got, wanted);
      ASSERT_EQ(nodes.try_emplace(wanted, leaf).first->second, leaf);
    }
  }
}

TEST(FlameGraphTest, HoldsNoNameOrLabelOfASampleWithoutValues) {
  const std::string page =
      PageOf(ProfileFromStacks({{"main;shown_name", {1}}, {"main;secret {k=private}", {0}}}));
  EXPECT_THAT(page, HasSubstr("shown_name"));
  EXPECT_THAT(page, Not(HasSubstr("secret")));
  EXPECT_THAT(page, Not(HasSubstr("private")));
}

TEST(FlameGraphTest, DoesNotGrowWithTheLengthOfTheRecording) {
  const auto size_after = [](int64_t events) {
    Profile profile = ProfileFromStacks({{"main;f", {events / 2}}, {"main;g", {events / 2}}});
    for (int64_t at = 0; at < events; ++at) {
      profile.timeline.Add(at * 1'000'000, at % 2, kUnknownThread, {{0, 1}});
    }
    return PageOf(profile).size();
  };
  EXPECT_LT(size_after(100'000), size_after(1000) + 2000);
}

TEST(FlameGraphTest, TakesTimesFromAllOfTheirRange) {
  Profile profile = ProfileFromStacks({{"f", {2}}});
  for (const int64_t time : {INT64_MIN, INT64_MAX}) {
    profile.timeline.Add(time, 0, kUnknownThread, {{0, 1}});
  }
  EXPECT_THAT(PageOf(profile), HasSubstr(R"("bucketNanos":50000000000000000,)"));
}

TEST(FlameGraphTest, HoldsOnlyTheSourceAroundItsFunctions) {
  Profile profile = ProfileFromStacks({{"f:10", {1}}, {"f:30", {1}}, {"f:200;g:999", {1}}});
  for (Function& function : profile.functions) function.file = profile.strings.Intern("a.c");
  FlameOptions options;
  options.read_source = [](StringId, MappingId) {
    std::vector<std::string> lines;
    for (int line = 1; line <= 201; ++line) lines.push_back(absl::StrCat("[line ", line, "]"));
    return lines;
  };
  const std::string page = PageOf(profile, options);
  for (int line = 1; line <= 201; ++line) {
    const bool is_held = page.find(absl::StrCat("[line ", line, "]")) != std::string::npos;
    EXPECT_EQ(is_held, (7 <= line && line <= 33) || line >= 197) << line;
  }
}

TEST(FlameGraphTest, RefusesTooMuchBeforeItsFirstByte) {
  Profile frames = ProfileFromStacks({{"f", {1}}});
  frames.locations.SetLines(0, std::vector<Line>(10'000));
  frames.samples.SetStack(0, std::vector<LocationId>(10'001));
  Profile values = ProfileFromStacks({{"f", {1}}});
  for (int type = 0; type < 25'000; ++type) values.AddSampleType("t", "count");
  for (int sample = 0; sample < 20'000; ++sample) values.samples.Add({});
  for (const Profile* profile : {&frames, &values}) {
    StringSink sink;
    Diagnostics ignored;
    const absl::Status status = WriteFlameGraph(*profile, sink, ignored);
    EXPECT_TRUE(HasReason(status, kGraphTooLarge)) << status;
    EXPECT_THAT(status, FailsWith(profile == &frames ? "100010000 frames" : "500000000 bytes"));
    EXPECT_EQ(sink.bytes(), "");
  }
}

}  // namespace
}  // namespace profconv
