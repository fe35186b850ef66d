#include "export/writers.h"

#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "load/readers.h"
#include "profile/named_builder.h"
#include "report/folded.h"
#include "tests/support/profile_text.h"
#include "tests/support/random_profile.h"
#include "tests/support/status_matchers.h"

namespace profconv {
namespace {

std::string Written(const Profile& profile, const char* format, Diagnostics& diagnostics,
                    const ExportOptions& options = {}) {
  StringSink sink;
  EXPECT_OK(ExportProfile(profile, *FindWriter(format), sink, diagnostics, options));
  return sink.bytes();
}

// The reader is chosen by the probes.
Profile RoundTrip(const Profile& profile, const char* format, const std::string& type = "") {
  Diagnostics quiet;
  Input input = Input::FromBytes(Written(profile, format, quiet, {type}), format);
  BinaryStore binaries{SearchPaths()};
  LoadOptions options;
  options.timeline = true;
  options.naming = LoadOptions::Naming::kNone;
  absl::StatusOr<Profile> again = LoadProfile(input, binaries, quiet, options);
  EXPECT_OK(again.status());
  return again.ok() ? *std::move(again) : Profile();
}

std::string Folded(const Profile& profile, const std::string& type = "") {
  Diagnostics quiet;
  return FoldStacks(profile, quiet, {type}).value_or("error");
}

TEST(WritersTest, RandomProfilesComeBack) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const Profile profile = RandomProfile(seed);
    for (const char* format : {"firefox", "speedscope", "otlp", "otlp-json"}) {
      for (const char* type : {"samples", "cpu", "space"})
        EXPECT_EQ(Folded(RoundTrip(profile, format, type)), Folded(profile, type))
            << format << " " << type << " " << seed;
    }
    EXPECT_EQ(SampleTypesOf(RoundTrip(profile, "otlp")), SampleTypesOf(profile));
  }
}

TEST(WritersTest, CallgrindKeepsOwnCosts) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    std::vector<std::pair<std::string, std::vector<int64_t>>> rows;
    for (int i = 0; i < 30; ++i) {
      std::string stack = "main";
      for (size_t depth = random() % 6; depth > 0; --depth)
        absl::StrAppend(&stack, random() % 3 == 0 ? "|f" : ";f", random() % 5, ":",
                        random() % 3 + 1);
      rows.push_back({stack, {static_cast<int64_t>(random() % 100)}});
    }
    const auto own_costs = [](const Profile& profile) {
      std::map<std::string, int64_t> costs;
      for (const auto& [stack, values] : StacksOf(profile, kWithLines)) {
        if (values[0] != 0) costs[stack.substr(stack.find_last_of(";|") + 1)] += values[0];
      }
      return costs;
    };
    const Profile profile = ProfileFromStacks(rows);
    EXPECT_EQ(own_costs(RoundTrip(profile, "callgrind")), own_costs(profile)) << seed;
  }
}

TEST(WritersTest, TimesAndThreadsComeBack) {
  NamedBuilder builder;
  builder.AddSampleType("samples", "count");
  const StackId stack = builder.AddStack(kEmptyStack, builder.AddFrame({"f"}));
  for (const int64_t i : {0, 1, 2, 3})
    builder.AddAt(5000 + i * 1'000'001, builder.AddThread({7, 8 + i % 2, "worker"}), stack,
                  kNoLabels, {{0, i + 1}});
  ASSERT_OK_AND_ASSIGN(const Profile profile, std::move(builder).Finish());
  for (const char* format : {"firefox", "otlp", "otlp-json"}) {
    const Timeline timeline = RoundTrip(profile, format).timeline;
    std::vector<std::string> events;
    for (const Timeline::Event& event : timeline.events()) {
      const Thread& thread = timeline.threads()[timeline.thread(event)];
      events.push_back(absl::StrCat(event.time - timeline.events()[0].time, " ", thread.name,
                                    thread.tid.value_or(0), " ", event.weight));
    }
    EXPECT_THAT(events, testing::ElementsAre("0 worker8 1", "1000001 worker9 2",
                                             "2000002 worker8 3", "3000003 worker9 4"))
        << format;
  }
}

TEST(WritersTest, SayWhatTheyCannotHold) {
  const Profile profile = ProfileFromStacks({{"a", {5}}, {"b", {-2}}});
  for (const auto& [format, holds] :
       {std::pair("speedscope", false), {"callgrind", false}, {"firefox", true}, {"otlp", true}}) {
    CollectedDiagnostics said;
    Written(profile, format, said);
    EXPECT_EQ(said.notes().empty(), holds) << format;
    EXPECT_EQ(Folded(RoundTrip(profile, format)), holds ? "a 5\nb -2\n" : "a 5\n") << format;
  }
}

TEST(WritersTest, GiveTheSameBytesForAnyNumberOfThreads) {
  const Profile profile = RandomProfile(1, {3000});
  Diagnostics quiet;
  for (const Writer& writer : Writers()) {
    const std::string name(writer.name);
    EXPECT_TRUE(Written(profile, name.c_str(), quiet, {"", "", 1}) ==
                Written(profile, name.c_str(), quiet, {"", "", 3}))
        << name;
  }
}

TEST(WritersTest, AreChosenByTheFilesName) {
  for (const auto& [path, name] : {std::pair("a.pb.gz", "pprof"),
                                   {"a.json.gz", "firefox"},
                                   {"a.speedscope.json", "speedscope"},
                                   {"A.OTLP.JSON", "otlp-json"},
                                   {"d/callgrind.out.7", "callgrind"},
                                   {"a.svg/b", "pprof"}}) {
    EXPECT_EQ(WriterForPath(path).name, name) << path;
  }
}

}  // namespace
}  // namespace profconv
