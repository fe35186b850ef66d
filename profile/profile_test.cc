// The model, its builder, and the conventions for mappings.

#include "profile/profile.h"

#include <algorithm>
#include <map>
#include <random>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "gtest/gtest.h"
#include "profile/builder.h"
#include "profile/mapping_traits.h"
#include "profile/named_builder.h"
#include "tests/support/profile_text.h"
#include "tests/support/random_profile.h"

namespace profconv {
namespace {

static_assert(!std::is_convertible_v<RuntimeAddress, FileOffset>);
static_assert(!std::is_convertible_v<uint64_t, ElfAddress>);

TEST(MappingTest, TurnsAnAddressIntoAFileOffset) {
  const Mapping mapping = {RuntimeAddress(0x5000), RuntimeAddress(0x6000), FileOffset(0x200)};
  EXPECT_TRUE(mapping.Contains(RuntimeAddress(0x5000)));
  EXPECT_FALSE(mapping.Contains(RuntimeAddress(0x6000)));
  EXPECT_EQ(mapping.ToFileOffset(RuntimeAddress(0x5010)).value(), 0x210U);
}

TEST(StringTableTest, KeepsEachStringOnceAndInPlace) {
  StringTable strings;
  EXPECT_EQ(strings.Intern(""), 0U);
  const absl::string_view first = strings[strings.Intern("first")];
  for (int round = 0; round < 2; ++round) {
    for (StringId i = 0; i < 5000; ++i) ASSERT_EQ(strings.Intern(std::to_string(i)), i + 2);
  }
  const std::string huge(3 << 20, 'x');
  EXPECT_TRUE(strings[strings.Intern(huge)] == huge);
  EXPECT_EQ(first, "first");
  EXPECT_EQ(strings.Intern("a\xff"), strings.Intern("a\ufffd"));
}

TEST(RunTableTest, SpansSurviveGrowthAndReplacement) {
  RunTable<int> table;
  table.Add({1, 2});
  const absl::Span<const int> first = table[0];
  for (int size = 0; size < 600; ++size) table.Add(std::vector<int>(size, size));
  table.Replace(0, table[4]);
  EXPECT_EQ(first, absl::Span<const int>({1, 2}));
  EXPECT_EQ(table[0], absl::Span<const int>({3, 3, 3}));
  for (int size = 0; size < 600; ++size) {
    ASSERT_EQ(table[size + 1], absl::Span<const int>(std::vector<int>(size, size)));
  }
}

TEST(ProfileTest, ACopyIsIndependent) {
  Profile original = RandomProfile(1);
  const std::string before = DumpProfile(original);
  Profile copy = original;
  original = ProfileFromStacks({{"other", {1}}});
  EXPECT_EQ(DumpProfile(copy), before);
  const Profile second = copy;
  copy.samples.Add({0, 1});
  copy.locations.SetLines(0, {{0, 7}});
  EXPECT_EQ(DumpProfile(second), before);
}

TEST(ProfileTest, ColumnsCanBeAddedAndSelected) {
  Profile profile = ProfileFromStacks({{"f", {1, 2}}, {"g", {3, 4}}}, {"a/count", "b/bytes"});
  EXPECT_EQ(profile.AddSampleType("c", "count"), 2U);
  EXPECT_EQ(StacksOf(profile), (Stacks{{"f", {1, 2, 0}}, {"g", {3, 4, 0}}}));
  profile.samples.SelectColumns({1, 9, 0});
  EXPECT_EQ(StacksOf(profile), (Stacks{{"f", {2, 0, 1}}, {"g", {4, 0, 3}}}));
}

TEST(ProfileTest, TheDefaultTypeIsTheNamedOneOrElseTheLast) {
  Profile profile = ProfileFromStacks({}, {"a/count", "b/bytes"});
  EXPECT_EQ(profile.DefaultSampleType(), 1U);
  profile.default_sample_type = profile.strings.Intern("a");
  EXPECT_EQ(profile.DefaultSampleType(), 0U);
  profile.default_sample_type = profile.strings.Intern("absent");
  EXPECT_EQ(profile.DefaultSampleType(), 1U);
}

TEST(ProfileTest, AddsACommentOnce) {
  Profile profile;
  for (const char* text : {"b", "a", "b"}) profile.AddComment(text);
  EXPECT_EQ(CommentsOf(profile), (std::vector<std::string>{"b", "a"}));
}

TEST(ProfileTextTest, ShowsWhatItWasGiven) {
  const std::string text = "main:3;ns::f|g:12;0x4010 {comm=sh,size=64 bytes,n=-1}";
  const Profile profile = ProfileFromStacks({{text, {2}}, {text, {3}}});
  EXPECT_EQ(StacksOf(profile, {true, true}), (Stacks{{text, {5}}}));
  EXPECT_EQ(StacksOf(profile), (Stacks{{"main;ns::f|g;0x4010", {5}}}));
  EXPECT_EQ(profile.locations[profile.samples.stack(0)[0]].address.value(), 0x4010U);
  EXPECT_EQ(profile.locations.lines(profile.samples.stack(0)[1])[0].line, 12);
}

TEST(BuilderTest, ItemsThatDifferInAnyFieldStayApart) {
  Profile profile;
  ProfileBuilder builder(profile);
  const Function functions[] = {{}, {1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}};
  const Label labels[] = {{}, {1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}};
  const Location locations[] = {{}, {0}, {0, RuntimeAddress(1)}, {0, RuntimeAddress(1), true}};
  const std::vector<Line> lines[] = {{}, {{}}, {{1}}, {{0, 1}}, {{0, 0, 1}}, {{}, {}}};
  for (int round = 0; round < 2; ++round) {
    uint32_t next = 0;
    for (const Function& function : functions) EXPECT_EQ(builder.AddFunction(function), next++);
    next = kNoLabels;
    EXPECT_EQ(builder.AddLabelSet({}), next++);
    for (const Label& label : labels) EXPECT_EQ(builder.AddLabelSet({label}), next++);
    next = 0;
    for (const Location& location : locations) {
      for (const auto& frames : lines) EXPECT_EQ(builder.AddLocation(location, frames), next++);
    }
  }
}

TEST(BuilderTest, SumsSamplesByStackAndLabels) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const Profile source = RandomProfile(seed, {200, 2});
    Profile sum = source;
    sum.samples = {};
    sum.samples.SelectColumns({0, 1, 2});
    ProfileBuilder builder(sum);
    for (size_t i = 0; i < source.samples.size(); ++i) {
      builder.AddSample(source.samples.stack(i), source.samples.values(i),
                        builder.AddLabelSet(source.samples.labels(i)));
    }
    EXPECT_EQ(StacksOf(sum, kWithLabels), StacksOf(source, kWithLabels)) << seed;
    EXPECT_LT(sum.samples.size(), source.samples.size());
  }
}

TEST(BuilderTest, SumsSaturate) {
  EXPECT_EQ(SaturatingAdd(INT64_MAX, 1), INT64_MAX);
  EXPECT_EQ(SaturatingAdd(INT64_MIN, -1), INT64_MIN);
  EXPECT_EQ(SaturatingAdd(INT64_MAX, INT64_MIN), -1);
}

TEST(TimelineTest, SortsRunsThatOverlapAndKeepsTheOrderOfTies) {
  std::mt19937 dice(1);
  for (const uint32_t disorder : {1, 3, 40, 100000}) {
    Timeline timeline;
    const ThreadId thread = timeline.AddThread({1, 2});
    std::vector<std::tuple<int64_t, uint32_t, ThreadId, int64_t>> wanted;
    for (uint32_t sample = 0; sample < 1000; ++sample) {
      const auto& [time, ignored, on, count] = wanted.emplace_back(
          sample / 2 + dice() % disorder, sample, dice() % 4 == 0 ? thread : 0, dice() % 8 / 3);
      timeline.Add(time, sample, on, {{0, count}, {1, 99}});
    }
    timeline.Sort();
    decltype(wanted) got;
    for (const Timeline::Event& event : timeline.events()) {
      got.emplace_back(event.time, event.sample, timeline.thread(event), timeline.value(event, 0));
    }
    std::sort(wanted.begin(), wanted.end());
    EXPECT_EQ(got, wanted) << disorder;
  }
}

TEST(NamedBuilderTest, SpellsEachSampleOfALargeTree) {
  std::mt19937 dice(1);
  NamedBuilder builder;
  builder.AddSampleType("n", "count");
  const LabelSetId labels = builder.AddLabels({NamedLabel{"k", "v"}});
  for (int line = 0; line < 50; ++line) builder.AddFrame({"f", "", "", line});
  std::vector<std::pair<StackId, std::vector<LocationId>>> stacks(1);
  std::map<std::pair<std::vector<LocationId>, LabelSetId>, int64_t> wanted;
  while (stacks.size() < 50000) {
    auto [id, stack] = stacks[dice() % stacks.size()];
    if (dice() % 2 == 0) {
      const LabelSetId own = dice() % 4 == 0 ? labels : kNoLabels;
      builder.Add(id, own, {{0, 1}});
      ++wanted[{stack, own}];
    }
    stack.insert(stack.begin(), dice() % 50);
    stacks.emplace_back(builder.AddStack(id, stack[0]), stack);
  }
  const SampleTable samples = std::move(builder).Finish().value().samples;
  decltype(wanted) got;
  for (size_t i = 0; i < samples.size(); ++i) {
    got[{{samples.stack(i).begin(), samples.stack(i).end()}, samples.label_set_of(i)}] =
        samples.value(i, 0);
  }
  EXPECT_TRUE(got == wanted);
}

TEST(MappingTraitsTest, TellsTheKindFromTheName) {
  constexpr uint64_t kUser = 0x400000;
  constexpr uint64_t kKernel = 0xffffffffc0000000;
  const struct {
    const char* name;
    uint64_t start;
    MappingKind want;
  } kCases[] = {
      {"/bin/sh (deleted)", kUser, MappingKind::kFile},
      {"/tmp/perf-tools.map", kUser, MappingKind::kFile},
      {"[kernel.kallsyms]_text", kKernel, MappingKind::kKernel},
      {"/lib/modules/ext4.ko.zst", kKernel, MappingKind::kKernelModule},
      {"[ext4]", kKernel, MappingKind::kKernelModule},
      {"bpf_prog_0123_f", kKernel, MappingKind::kBpf},
      {"[guest.kernel.kallsyms]", kKernel, MappingKind::kGuestKernel},
      {"[vdso]", kUser, MappingKind::kVdso},
      {"/tmp/perf-12.map", kUser, MappingKind::kJit},
      {"[vsyscall]", kKernel, MappingKind::kOther},
      {"[heap]", kUser, MappingKind::kOther},
      {"//anon", kUser, MappingKind::kOther},
      {"", kUser, MappingKind::kOther},
  };
  Profile profile;
  for (const auto& c : kCases) {
    Mapping mapping = {RuntimeAddress(c.start)};
    mapping.file = profile.strings.Intern(c.name);
    EXPECT_EQ(KindOf(profile, mapping), c.want) << c.name;
  }
  EXPECT_EQ(JitMappingPid(JitMappingName(4321)), 4321);
}

TEST(MappingTraitsTest, AMarkBelongsToOneFile) {
  Profile profile;
  Mapping marked;
  Mapping other;
  marked.file = profile.strings.Intern("/lib/a.so");
  other.file = profile.strings.Intern("/lib/a.so.1");
  AddMark(profile, marked, Mark::kRebased);
  EXPECT_TRUE(HasMark(profile, marked, Mark::kRebased));
  EXPECT_FALSE(HasMark(profile, marked, Mark::kReplaced));
  EXPECT_FALSE(HasMark(profile, other, Mark::kRebased));
  EXPECT_EQ(CommentsOf(profile), std::vector<std::string>{"#rebased /lib/a.so"});
}

}  // namespace
}  // namespace profconv
